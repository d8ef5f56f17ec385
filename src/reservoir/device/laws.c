#include <math.h>

#include "reservoir/device/law.h"

// clang-format off
#define EACH_DEVICE(X) \
    X(ohp_law, ohp_threshold) \
    X(ohp_law, ohp_resistor) \
    X(ohp_law, ohp_tunnel_gap) \
    X(ohp_law, ohp_switch) \
    X(ohp_law, ohp_joglekar) \
    X(ohp_law, ohp_biolek) \
    X(ohp_law, ohp_rate_balance) \
    X(ohp_law, ohp_filament) \
    X(ohp_law, ohp_binary_filament) \
    X(ohp_law, ohp_vteam) \
    X(ohp_law, ohp_metastable) \
    X(ohp_law, ohp_reinforced)
// clang-format on
EACH_DEVICE(OHP_DECLARE_KIND)

static const ohp_param VARIATION_PARAMS[] = {
    {OHP_KEY(ohp_variation_config, keys), .type = OHP_TEXT, .help = "The device keys that vary.",
     .flags = OHP_LIST},
    {OHP_KEY(ohp_variation_config, spread), .type = OHP_REAL, .fallback = "0.1",
     .help = "Standard deviation over mean: one for all the keys, or one each.", .min = 0, .max = 10,
     .flags = OHP_LIST | OHP_PER_MEMBER, .needs = OHP_WORDS("keys")},
    {0},
};

static ohp_status check_variation(const void *config, ohp_error *error) {
    const ohp_variation_config *v = config;
    if (v->spread.count == 1 || v->spread.count == v->keys.count) return OHP_OK;
    return ohp_blame(error, &v->spread, "there are %zu spreads for %zu keys", v->spread.count, v->keys.count);
}

static const ohp_param COMMON_PARAMS[] = {
    {OHP_KEY(ohp_device_config, polarity), .type = OHP_WORD, .fallback = "signed",
     .help = "Whether a device feels V(from) - V(to), or its magnitude.",
     .words = OHP_WORDS("signed", "unsigned")},
    {OHP_KEY(ohp_device_config, clock), .type = OHP_REAL,
     .help = "The time between a random device's chances to switch. By default it has one per sample.",
     .min = 0, .max = INFINITY, .flags = OHP_ABOVE_MIN, .unit = "s"},
    {OHP_KEY(ohp_device_config, variation), .type = OHP_BLOCK,
     .help = "Log-normal variation from device to device.",
     .block = &(const ohp_kind){.name = "variation",
                                .params = VARIATION_PARAMS,
                                .size = sizeof(ohp_variation_config),
                                .check = check_variation}},
    {0},
};

const ohp_family ohp_devices = {
    .name = "device",
    .help = "What each edge of a circuit is. An edge list may give any of a kind's own keys per edge.",
    .kinds = OHP_LIST_KINDS(EACH_DEVICE),
    .common = &(const ohp_kind){.name = "device", .params = COMMON_PARAMS, .size = sizeof(ohp_device_config)},
};
