#pragma once

#include <functional>

#include "moonsite/openspace/standin/renderer.h"
#include "moonsite/tracer/frame.h"
#include "moonsite/verify/report/measure.h"

namespace moonsite {

/// A picture and where it was taken from. Vectors are in site axes.
struct DrawnFrame {
    Scene scene;
    Picture picture;
    dmat3 to_site;
    dvec3 eye;
    dvec3 sun;
    dvec3 earth;

    dvec3 ray(int x, int y) const { return to_site * picture.ray(x, y); }
    dvec3 point(int x, int y) const { return eye + to_site * picture.position(x, y); }
    dvec3 normal(int x, int y) const { return to_site * picture.normal(x, y); }
    double green(int x, int y) const { return picture.radiance(x, y).g; }

    /// Neither sky nor hardware.
    bool is_terrain(int x, int y) const { return picture.is_ground(x, y) && picture.prop(x, y) == 0; }

    /// In Mode::sun_visibility, by the red that displays as dark blue, as white, and as half way between.
    bool sees_no_sun(int x, int y) const { return picture.radiance(x, y).r < 0.02335; }
    bool sees_whole_sun(int x, int y) const { return picture.radiance(x, y).r > 2.6; }
    bool sees_half_sun(int x, int y) const { return picture.radiance(x, y).r > 0.3; }
};

/// The same picture by the tracer: one sample a pixel and direct light, on the atlas that the shaders draw.
struct TracedFrame {
    Scene scene;
    Frame frame;

    const PixelTruth& truth(int x, int y) const { return frame.truth.at(x, y); }
    bool is_terrain(int x, int y) const {
        return truth(x, y).kind != SurfaceClass::sky && truth(x, y).prop == 0;
    }
    bool is_solid_rock(int x, int y) const { return truth(x, y).rock_id != 0; }
    bool sees_whole_sun(int x, int y) const { return is_terrain(x, y) && truth(x, y).sunlit == 1; }
    double green(int x, int y) const { return scene.gain * frame.radiance.at(x, y).g; }

    dvec3 point(int x, int y) const {
        const Camera& camera = scene.camera;
        return camera.eye + camera.axes * camera.lens.direction({x, y}) * double{truth(x, y).distance_m};
    }
};

/// Whether a pixel is right, or nothing to leave it out.
using Verdict = std::optional<bool>;

/// Judges a lattice of pixels, on all threads.
Tally tally_pixels(const Picture& picture, int spacing, const std::function<Verdict(int, int)>& judge);

}  // namespace moonsite
