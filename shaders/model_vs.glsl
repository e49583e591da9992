#version __CONTEXT__
// SPDX-License-Identifier: MIT
// The vertex stage of both models. OpenSpace scales view space by anything from 1 to 10^4, and turns it for each
// channel of a dome, so all physics is done in model space.

layout(location = 0) in vec3 inPosition;

uniform mat4 modelViewTransform;
uniform mat4 projectionTransform;

flat out vec3 eye;
out vec3 sight;  // from the eye to the mesh

void main() {
    mat3 toView = mat3(modelViewTransform);
    float scale = length(toView[0]);
    eye = -(modelViewTransform[3].xyz / scale) * (toView / scale);
    sight = inPosition - eye;

    // The wrapper writes depth itself; with z at 0, neither the near nor the far plane clips.
    gl_Position = projectionTransform * vec4(toView * sight, 1.0);
    gl_Position.z = 0.0;
}
