// A bundle in a temporary user folder, a renderer to draw it, and the tracer to hold it to.
#pragma once

#include "moonsite/openspace/standin/installed_views.h"
#include "moonsite/scene/views.h"
#include "moonsite/tracer/tracer.h"
#include "moonsite/verify/pictures/frame.h"

namespace moonsite {

/// The bundle that make-assets would install, with its self-test.
Bundle audit_bundle(const Site& site);

class Stage {
public:
    static constexpr ivec2 usual_size{640, 360};

    explicit Stage(const Site& audited) : Stage(audited, audit_bundle(audited)) {}
    Stage(Site audited, const Bundle& bundle);

    fs::path user_dir() const { return installed_.user_dir(); }

    /// One of the site's views, as it was planned.
    const View& plan(const std::string& view) const {
        return *std::ranges::find(tour_.views, view, &View::id);
    }
    double gain(const std::string& view) const { return plan(view).lighting.gain(); }

    /// At the usual size, unless a size is given. The usual lens is OpenSpace's. The grain is off, since
    /// the atlas has none for the tracer to draw.
    DrawnFrame shoot(Scene scene, ivec2 size = usual_size, std::optional<Lens> lens = {});
    DrawnFrame shoot_as_given(Scene scene, ivec2 size = usual_size, std::optional<Lens> lens = {});

    /// A view as its action shows it. It is drawn once, and kept until the scale changes.
    const DrawnFrame& view(const std::string& id);

    TracedFrame trace(const Scene& scene) const {
        return {scene, tracer.render(scene, {.samples = 1, .bounces = 0})};
    }

    /// A view from where its action puts the camera, but lit as it was planned and not as the Lua has it.
    Scene planned(const std::string& id);
    const TracedFrame& traced_view(const std::string& id);

    void change_scale(double view_scale);

private:
    TemporaryInstall installed_;

public:
    const Site site;
    const Atlas atlas;
    const SiteFrame frame;
    const Terrain terrain;
    const Tracer tracer;
    InstalledViews& viewer = installed_.views;

private:
    DrawnFrame frame_of(const Scene& scene, Picture picture) const;

    Tour tour_;
    Renderer renderer_{{.size = usual_size}};
    EngineState models_;  ///< Whose models and shaders draw every scene.
    std::map<std::string, DrawnFrame> views_;
    std::map<std::string, TracedFrame> traced_views_;
};

/// The same scene in another of the shaders' modes.
Scene in_mode(Scene scene, Mode mode);

}  // namespace moonsite
