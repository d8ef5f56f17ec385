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

/* It allocates nothing, as the failure may be a lack of memory. */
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

static void put_text(ohp_memory_stream *out, const char *text) {
    if (text) put(out, text, strlen(text) + 1);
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
    return whole ? OHP_OK : ohp_fail(error, OHP_TOO_LARGE, "out of memory");
}

static void put_entry(ohp_memory_stream *out, const ohp_study *study, const ohp_entry *entry) {
    put(out, entry, sizeof *entry);
    size_t count = study->spaces[entry->cell].count;
    put(out, &count, sizeof count);
    if (entry->point) put(out, entry->point, count * sizeof *entry->point);
    put_text(out, entry->binding.setting);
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

static void put_outcome(ohp_memory_stream *out, const ohp_outcome *outcome) {
    put_text(out, outcome->cause);
    for (const ohp_score *score = outcome->scores; score; score = score->next) {
        put(out, score, sizeof *score);
        put_text(out, score->metric.name);
        put_text(out, score->metric.label);
        put_text(out, score->metric.unit);
        put_text(out, score->metric.control);
        put_text(out, score->metric.rival);
    }
    for (const ohp_curve *curve = outcome->curves; curve; curve = curve->next) {
        put(out, curve, sizeof *curve);
        put_text(out, curve->name);
        put_text(out, curve->x_label);
        put_text(out, curve->y_label);
        put(out, curve->values, curve->points * ohp_curve_series(curve) * sizeof *curve->values);
    }
}

ohp_status ohp_send_finished(const ohp_cluster *cluster, const ohp_batch_result *finished, ohp_error *error) {
    ohp_memory_stream out;
    start_message(&out, cluster, OHP_FINISHED);
    put(&out, finished, sizeof *finished);
    for (size_t m = 0; m < finished->count; m++) put_outcome(&out, &finished->outcomes[m]);
    return send_message(&out, cluster, (ohp_address){0}, error);
}

/* ---- Receiving ----
 * A received pointer is an address in the sender. If it is not NULL, its data follows in the message, and the
 * pointer is set to that. */

static void *get(ohp_message *message, size_t size) {
    char *data = message->next;
    message->next += ohp_round_up(size, ALIGNMENT);
    return data;
}

static void get_text(ohp_message *message, const char **text) {
    if (*text) *text = get(message, strlen(message->next) + 1);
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
    nanosleep(&(struct timespec){.tv_sec = 0,
                                 .tv_nsec = (long)(1e9 * ohp_clamp((ohp_now() - since) / 16, 1e-4, 2e-3))},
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

static void get_outcome(ohp_message *message, ohp_outcome *outcome) {
    get_text(message, &outcome->cause);
    for (ohp_score **score = &outcome->scores; *score; score = &(*score)->next) {
        *score = get(message, sizeof **score);
        get_text(message, &(*score)->metric.name);
        get_text(message, &(*score)->metric.label);
        get_text(message, &(*score)->metric.unit);
        get_text(message, &(*score)->metric.control);
        get_text(message, &(*score)->metric.rival);
        (*score)->metric.help = NULL;
    }
    for (ohp_curve **link = &outcome->curves; *link; link = &(*link)->next) {
        ohp_curve *curve = *link = get(message, sizeof *curve);
        get_text(message, &curve->name);
        get_text(message, &curve->x_label);
        get_text(message, &curve->y_label);
        curve->values = get(message, curve->points * ohp_curve_series(curve) * sizeof *curve->values);
    }
}

ohp_batch_result *ohp_read_finished(ohp_message *message) {
    ohp_batch_result *finished = get(message, sizeof *finished);
    finished->arena = (ohp_arena){0};
    for (size_t m = 0; m < finished->count; m++) get_outcome(message, &finished->outcomes[m]);
    return finished;
}
