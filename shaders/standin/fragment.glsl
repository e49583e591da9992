// What a model's fragment shader hands to OpenSpace, declared for the stand-in. STANDIN_RELEASE is 21 or 22.

#if STANDIN_RELEASE == 21
#define BLEND_MODE_NORMAL 0
#endif

struct Fragment {
    vec4 color;
    vec4 gPosition;
    vec4 gNormal;
    float depth;
    uint blend;
    bool forceFboRendering;
    bool disableLDR2HDR;
#if STANDIN_RELEASE == 22
    bool disableDepthNormalization;
#endif
};

// OpenSpace takes these names.
const bool normalizeFloat = false, denormalizeFloat = false, safeLength = false;
const bool out_color = false, out_gPosition = false, out_gNormal = false, DeltaError = false;
const bool _out_color_ = false, gPosition = false, gNormal = false, MaxValueColorBuffer = false;
