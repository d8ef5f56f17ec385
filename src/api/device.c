#include "api/call.h"
#include "reservoir/device/law.h"
#include "spec/spec.h"

ohp_status ohp_spec_set_device(ohp_spec *spec, const char *key, const ohp_device *device, ohp_error *error) {
    OHP_PUBLIC_CALL;
    const ohp_law *law = NULL;
    OHP_TRY(ohp_custom_law(&spec->arena, device, &law, error));
    ohp_node kind = {
        .text = device->name, .origin = spec->overrides->origin, .kind = &law->kind, .family = &ohp_devices};
    return ohp_spec_override(spec, ohp_path_join(&spec->arena, key, "kind"), &kind, error);
}
