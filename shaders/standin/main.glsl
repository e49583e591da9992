// The stand-in for the main function that OpenSpace puts after a model's fragment shader.

layout(location = 0) out vec4 standinColour;
layout(location = 1) out vec4 standinPosition;
layout(location = 2) out vec4 standinNormal;

void main() {
    Fragment fragment = getFragment();
    standinColour = fragment.color;
    if (!fragment.disableLDR2HDR) standinColour.rgb = -log2(1.013 - fragment.color.rgb) / 3.7;
    standinPosition = fragment.gPosition;
    standinNormal = fragment.gNormal;
    gl_FragDepth = fragment.depth > 1.0 ? fragment.depth * 1e-30 : fragment.depth - 1.0;
#if STANDIN_RELEASE == 22
    if (fragment.disableDepthNormalization) gl_FragDepth = fragment.depth;
#endif
}
