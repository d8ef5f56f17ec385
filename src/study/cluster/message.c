#include "study/cluster/message.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory_stream.h"

enum { ALIGNMENT = 8 };

typedef struct {
    _Alignas(ALIGNMENT) ohp_subject subject;
    ohp_address sender;
} header;

/* ---- Sending ---- */

void ohp_send_subject(const ohp_cluster *cluster, int channel, ohp_address to, ohp_subject subject) {
    cluster->send(cluster->context, to.rank, to.channel,
                  &(header){.subject = subject, .sender = {.rank = cluster->rank, .channel = channel}},
                  sizeof(header));
}

/* This allocates nothing, as the failure may be a lack of memory. */
void ohp_send_failure(const ohp_cluster *cluster, const ohp_error *failure) {
    struct {
        header header;
        ohp_error error;
    } whole = {.header = {.subject = OHP_FAILURE, .sender = {.rank = cluster->rank}}, .error = *failure};
    cluster->send(cluster->context, 0, 0, &whole, sizeof whole);
}

static void put(ohp_memory_stream *out, const void *data, size_t size) {
    static const char PADDING[ALIGNMENT];
    if (!out->stream || !size) return;
    fwrite(data, 1, size, out->stream);
    fwrite(PADDING, 1, -size % ALIGNMENT, out->stream);
}

static void start_message(ohp_memory_stream *out, const ohp_cluster *cluster, ohp_subject subject) {
    ohp_memory_stream_open(out);
    put(out, &(header){.subject = subject, .sender = {.rank = cluster->rank}}, sizeof(header));
}

static ohp_status send_message(ohp_memory_stream *out, const ohp_cluster *cluster, ohp_address to,
                               ohp_error *error) {
    bool whole = ohp_memory_stream_close(out);
    if (whole) cluster->send(cluster->context, to.rank, to.channel, out->bytes, out->size);
    free(out->bytes);
    return whole ? OHP_OK : ohp_out_of_memory(error);
}

static void put_entry(ohp_memory_stream *out, const ohp_study *study, const ohp_entry *entry) {
    put(out, entry, sizeof *entry);
    size_t count = study->spaces[entry->cell].count;
    put(out, &count, sizeof count);
    if (entry->point) put(out, entry->point, count * sizeof *entry->point);
    put(out, entry->binding.setting, strlen(entry->binding.setting) + 1);
}

ohp_status ohp_send_job(const ohp_cluster *cluster, ohp_address to, const ohp_study *study, const ohp_job *job,
                        ohp_error *error) {
    ohp_memory_stream out;
    start_message(&out, cluster, OHP_JOB);
    put(&out, job, sizeof *job);
    put(&out, job->items, job->count * sizeof *job->items);
    put_entry(&out, study, job->structure_entry);
    for (size_t i = 0; i < job->count; i++) put_entry(&out, study, job->items[i].entry);
    return send_message(&out, cluster, to, error);
}

/* ---- Receiving ----
 * A received pointer is an address in the sender. If it is not NULL, its data follows in the message, and the
 * pointer is set to that. */

static void *get(ohp_message *message, size_t size) {
    char *data = message->next;
    message->next += ohp_round_up(size, ALIGNMENT);
    return data;
}

bool ohp_receive(const ohp_cluster *cluster, int channel, ohp_message *message) {
    message->bytes = message->next = cluster->receive(cluster->context, channel, &message->size);
    if (!message->bytes) return false;
    const header *h = get(message, sizeof *h);
    message->subject = h->subject;
    message->sender = h->sender;
    return true;
}

void ohp_back_off(double since) {
    nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * ohp_clamp((ohp_now() - since) / 16, 1e-4, 2e-3))},
              NULL);
}

ohp_status ohp_read_failure(ohp_message *message, ohp_error *error) {
    *error = *(const ohp_error *)get(message, sizeof *error);
    error->blame = NULL;
    return ohp_error_prefix(error, "rank %d: ", message->sender.rank);
}

static ohp_status get_entry(ohp_arena *arena, ohp_message *message, const ohp_study *study,
                            const ohp_entry **bound, ohp_error *error) {
    ohp_entry *entry = get(message, sizeof *entry);
    *bound = entry;
    size_t count = *(const size_t *)get(message, sizeof count);
    if (entry->point) entry->point = get(message, count * sizeof *entry->point);
    const char *setting = get(message, strlen(message->next) + 1);
    bool known = entry->cell < study->manifest.layout.cells && study->spaces[entry->cell].count == count;
    if (known) OHP_TRY(ohp_entry_bind(arena, study, entry, error));
    if (known && strcmp(entry->binding.setting, setting) == 0) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT,
                    "its study differs from rank 0's; all ranks need the same files and arguments");
}

ohp_status ohp_read_job(ohp_arena *arena, ohp_message *message, const ohp_study *study, ohp_job *job,
                        ohp_error *error) {
    ohp_message kept = {.next = ohp_copy(arena, message->next, message->size - sizeof(header), 1)};
    OHP_TRY(ohp_arena_check(arena, error));
    *job = *(const ohp_job *)get(&kept, sizeof *job);
    job->items = get(&kept, job->count * sizeof *job->items);
    OHP_TRY(get_entry(arena, &kept, study, &job->structure_entry, error));
    for (size_t i = 0; i < job->count; i++)
        OHP_TRY(get_entry(arena, &kept, study, &job->items[i].entry, error));
    return OHP_OK;
}

/* ---- Outcomes. One walk both sends and receives them ---- */

/* One of the two is set. */
typedef struct {
    ohp_memory_stream *out;
    ohp_message *in;
} direction;

/* Sends or receives some data, and returns where they lie in this process. */
static void *transfer(direction d, const void *data, size_t size) {
    if (d.in) return get(d.in, size);
    put(d.out, data, size);
    return (void *)data;
}

static void transfer_text(direction d, const char **text) {
    if (*text) *text = transfer(d, *text, strlen(d.in ? d.in->next : *text) + 1);
}

static void transfer_outcome(direction d, ohp_outcome *outcome) {
    transfer_text(d, &outcome->cause);
    for (ohp_score **link = &outcome->scores; *link; link = &(*link)->next) {
        ohp_score *score = *link = transfer(d, *link, sizeof *score);
        transfer_text(d, &score->metric.name);
        transfer_text(d, &score->metric.label);
        transfer_text(d, &score->metric.unit);
        transfer_text(d, &score->metric.control);
        transfer_text(d, &score->metric.rival);
        if (d.in) score->metric.help = NULL;
    }
    for (ohp_curve **link = &outcome->curves; *link; link = &(*link)->next) {
        ohp_curve *curve = *link = transfer(d, *link, sizeof *curve);
        transfer_text(d, &curve->name);
        transfer_text(d, &curve->x_label);
        transfer_text(d, &curve->y_label);
        curve->values = transfer(d, curve->values, curve->points * ohp_curve_series(curve) * sizeof(double));
    }
}

ohp_status ohp_send_finished(const ohp_cluster *cluster, ohp_batch_result *finished, ohp_error *error) {
    ohp_memory_stream out;
    start_message(&out, cluster, OHP_FINISHED);
    put(&out, finished, sizeof *finished);
    for (size_t m = 0; m < finished->count; m++)
        transfer_outcome((direction){.out = &out}, &finished->outcomes[m]);
    return send_message(&out, cluster, (ohp_address){0}, error);
}

ohp_batch_result *ohp_read_finished(ohp_message *message) {
    ohp_batch_result *finished = get(message, sizeof *finished);
    finished->arena = (ohp_arena){0};
    for (size_t m = 0; m < finished->count; m++)
        transfer_outcome((direction){.in = message}, &finished->outcomes[m]);
    return finished;
}
