#include "moonsite/config/parameters.h"

namespace moonsite {

std::vector<Parameter> parameters(PropConfig& prop) {
    using enum Source;
    // clang-format off
    return {
        {"model", &prop.model, "lander", assumed, "`lander`, `target`, or a model file."},
        {"name", &prop.name, "''", assumed, "Its label; by default the model's name."},
        {"position_m", &prop.position_m, "[]", assumed, "`[east, north]` of its middle; by default beside the rover's path."},
        {"heading_deg", number(prop.heading_deg, -360, 360), "90", assumed, "Where its front faces, clockwise from north."},
        {"scale", number(prop.scale, 1e-6, 1e4), "1", assumed, "Metres to the model's unit."},
        {"up", choice(prop.up, {"auto", "y", "z"}), "auto", assumed, "The model's up axis; by default its format's."},
        {"cleared_m", number(prop.cleared_m, 0, 1000), "0", assumed, "Radius cleared as a landing pad is, if more than its own."},
        {"colour", NumbersField{&prop.colour, 3}, "[]", assumed,
         "Paints it all: linear reflectance from 0 to 1, as one grey or `[red, green, blue]`."},
        {"colour_srgb", NumbersField{&prop.colour_srgb, 3}, "[]", assumed, "The same in sRGB, from 0 to 255."},
        {"metallic", NumbersField{&prop.metallic, 1}, "[]", assumed, "From 0 to 1, in place of the model's."},
        {"roughness", NumbersField{&prop.roughness, 1}, "[]", assumed, "From 0.045 to 1, in place of the model's."},
        {"ior", NumbersField{&prop.ior, 1}, "[]", assumed, "Index of refraction, from 1 to 3, in place of the model's."},
    };
    // clang-format on
}

}  // namespace moonsite
