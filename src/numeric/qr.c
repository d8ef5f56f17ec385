#include "numeric/qr.h"

#include <math.h>
#include <string.h>

enum {
    BAND = 32, /* columns that are reflected at once */
    WIDEST_PANEL = 32,
    FEW_ROWS = 3,           /* which are quicker to rotate in one by one */
    COLUMNS_PER_THREAD = 96 /* fewer do not repay a hand-over */
};

ohp_status ohp_qr_start(ohp_arena *arena, const ohp_dense_kernels *kernels, ohp_pool *pool, size_t features,
                        size_t targets, ohp_qr *qr, ohp_error *error) {
    size_t stride =
        ohp_max(ohp_round_up(features, kernels->panel), ohp_round_up(features + targets, OHP_STRIP));
    if (stride % 64 == 0 && stride > 64) stride += OHP_STRIP; /* or a column's rows share few cache sets */
    *qr = (ohp_qr){.kernels = kernels,
                   .pool = pool,
                   .features = features,
                   .targets = targets,
                   .stride = stride,
                   .vectors = OHP_NEW(arena, double, OHP_BLOCK_ROWS * kernels->panel),
                   .map = OHP_NEW(arena, double, kernels->panel * kernels->panel)};
    return ohp_arena_check(arena, error);
}

/* One panel's reflections, to be applied to the columns on its right. */
typedef struct {
    const ohp_qr *qr;
    double *top, *block; /* the panel's rows of the factor, and the new rows */
    size_t rows, pivots, start, end;
    bool updates_block;
} panel_job;

/* S = M (top + V' block); top += S; block += V S */
static void reflect_band(const panel_job *job, size_t column, size_t columns) {
    const ohp_qr *qr = job->qr;
    size_t panel = qr->kernels->panel, stride = qr->stride, pivots = job->pivots;
    _Alignas(64) double y[WIDEST_PANEL * BAND], s[WIDEST_PANEL * BAND];
    double *top = job->top + column, *block = job->block + column;
    for (size_t j = 0; j < pivots; j++) memcpy(y + j * BAND, top + j * stride, columns * sizeof *y);
    qr->kernels->multiply(&(ohp_product){.rows = pivots,
                                         .columns = columns,
                                         .depth = job->rows,
                                         .a = qr->vectors,
                                         .a_row = 1,
                                         .a_column = panel,
                                         .b = block,
                                         .b_row = stride,
                                         .c = y,
                                         .c_row = BAND});
    qr->kernels->multiply(&(ohp_product){.rows = pivots,
                                         .columns = columns,
                                         .depth = pivots,
                                         .a = qr->map,
                                         .a_row = panel,
                                         .a_column = 1,
                                         .b = y,
                                         .b_row = BAND,
                                         .c = s,
                                         .c_row = BAND,
                                         .overwrite = true});
    for (size_t j = 0; j < pivots; j++)
        for (size_t c = 0; c < columns; c++) top[j * stride + c] += s[j * BAND + c];
    if (job->updates_block)
        qr->kernels->multiply(&(ohp_product){.rows = job->rows,
                                             .columns = columns,
                                             .depth = pivots,
                                             .a = qr->vectors,
                                             .a_row = panel,
                                             .a_column = 1,
                                             .b = s,
                                             .b_row = BAND,
                                             .c = block,
                                             .c_row = stride});
}

/* A band stays with one thread from panel to panel, and so in one cache. */
static void reflect_bands(void *context, size_t part, size_t parts) {
    const panel_job *job = context;
    for (size_t band = job->start / BAND; band * BAND < job->end; band++) {
        size_t from = ohp_max(band * BAND, job->start), to = ohp_min((band + 1) * BAND, job->end);
        if (band % parts == part && from < to) reflect_band(job, from, to - from);
    }
}

/* After the last panel the block holds only residuals, which are not worked out unless they are wanted. */
static void reflect_rows(const ohp_qr *qr, double *factor, double *block, size_t rows, size_t first, size_t end,
                         bool residuals) {
    size_t panel = qr->kernels->panel;
    for (size_t column = first / panel * panel; column < qr->features; column += panel) {
        bool last = column + panel >= qr->features;
        panel_job job = {.qr = qr,
                         .top = factor + column * qr->stride,
                         .block = block,
                         .rows = rows,
                         .pivots = ohp_min(panel, qr->features - column),
                         .start = column + panel,
                         .end = end,
                         .updates_block = !last || residuals};
        for (size_t i = 0; i < rows; i++)
            memcpy(qr->vectors + i * panel, block + i * qr->stride + column, panel * sizeof *block);
        qr->kernels->reflect(qr->vectors, rows, job.top + column, qr->stride, job.pivots, qr->map);
        if (job.start < end)
            ohp_pool_run(qr->pool, (end - job.start) / COLUMNS_PER_THREAD, reflect_bands, &job);
        for (size_t i = 0; last && residuals && i < rows; i++)
            memcpy(block + i * qr->stride + column, qr->vectors + i * panel, panel * sizeof *block);
    }
}

static size_t used_columns(const ohp_qr *qr) { return ohp_round_up(qr->features + qr->targets, OHP_STRIP); }

void ohp_qr_absorb_with_residual(const ohp_qr *qr, double *factor, double *block, size_t rows,
                                 double *residuals) {
    reflect_rows(qr, factor, block, rows, 0, used_columns(qr), true);
    for (const double *row = block + qr->features; rows--; row += qr->stride)
        for (size_t k = 0; k < qr->targets; k++) residuals[k] += row[k] * row[k];
}

void ohp_qr_absorb(const ohp_qr *qr, double *factor, double *block, size_t rows, size_t first) {
    size_t end = used_columns(qr);
    if (rows > FEW_ROWS || first > 0)
        reflect_rows(qr, factor, block, rows, first, end, false);
    else
        for (size_t i = 0; i < rows; i++)
            qr->kernels->rotate(block + i * qr->stride, factor, qr->stride, qr->features, end);
}

static ohp_status absorb_triangle(const ohp_qr *qr, double *factor, const double *rows, const double *penalties,
                                  double *block, ohp_job_progress *progress, ohp_error *error) {
    for (size_t first = 0; first < qr->features; first += OHP_BLOCK_ROWS) {
        size_t count = ohp_min(OHP_BLOCK_ROWS, qr->features - first),
               bytes = count * qr->stride * sizeof *block;
        if (rows)
            memcpy(block, rows + first * qr->stride, bytes);
        else
            memset(block, 0, bytes);
        for (size_t i = 0; penalties && i < count; i++)
            block[i * qr->stride + first + i] = sqrt(penalties[first + i]);
        ohp_qr_absorb(qr, factor, block, count, first);
        OHP_TRY(ohp_check_progress(progress, error));
    }
    return OHP_OK;
}

ohp_status ohp_qr_merge(const ohp_qr *qr, double *factor, const double *other, double *block,
                        ohp_job_progress *progress, ohp_error *error) {
    return absorb_triangle(qr, factor, other, NULL, block, progress, error);
}

ohp_status ohp_qr_penalise(const ohp_qr *qr, double *factor, const double *penalties, double *block,
                           ohp_job_progress *progress, ohp_error *error) {
    return absorb_triangle(qr, factor, NULL, penalties, block, progress, error);
}
