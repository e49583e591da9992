#include "moonsite/geo/sky.h"

#include <erfa.h>
#include <erfam.h>

#include <array>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "moonsite/photometry/lights.h"

namespace moonsite {
namespace {

/// A periodic term of the IAU 2009 lunar rotation, in degrees (Archinal et al. 2011, from NAIF's
/// pck00011.tpc).
struct Term {
    double angle;
    double rate_per_century;
    double pole_ra_sin;
    double pole_dec_cos;
    double meridian_sin;
};

constexpr std::array<Term, 13> terms{{
    {125.045, -1935.5364525, -3.8787, 1.5419, 3.5610},
    {250.089, -3871.0729050, -0.1204, 0.0239, 0.1208},
    {260.008, 475263.3328725, 0.0700, -0.0278, -0.0642},
    {176.625, 487269.6299850, -0.0172, 0.0068, 0.0158},
    {357.529, 35999.0509575, 0, 0, 0.0252},
    {311.589, 964468.4993100, 0.0072, -0.0029, -0.0066},
    {134.963, 477198.8693250, 0, 0.0009, -0.0047},
    {276.617, 12006.3007650, 0, 0, -0.0046},
    {34.226, 63863.5132425, 0, 0, 0.0028},
    {15.134, -5806.6093575, -0.0052, 0.0008, 0.0052},
    {119.743, 131.8406400, 0, 0, 0.0040},
    {239.961, 6003.1503825, 0, 0, 0.0019},
    {25.053, 473327.7964200, 0.0043, -0.0009, -0.0044},
}};

// NOLINTBEGIN(modernize-avoid-c-arrays): ERFA's interface
using Matrix = double[3][3];
using PositionVelocity = double[2][3];
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace

double uneclipsed(const Sky& sky) {
    return sun_past_earth(sky.sun, sky.earth);
}

dmat3 moon_orientation(Instant time) {
    const double days = time / seconds_per_day;
    const double centuries = days / ERFA_DJC;
    double pole_ra = 269.9949 + 0.0031 * centuries;
    double pole_dec = 66.5392 + 0.0130 * centuries;
    double meridian = 38.3213 + 13.17635815 * days - 1.4e-12 * days * days;
    for (const Term& term : terms) {
        const double angle = radians(term.angle + term.rate_per_century * centuries);
        pole_ra += term.pole_ra_sin * std::sin(angle);
        pole_dec += term.pole_dec_cos * std::cos(angle);
        meridian += term.meridian_sin * std::sin(angle);
    }
    Matrix rows;
    eraIr(rows);
    eraRz(radians(90 + pole_ra), rows);
    eraRx(radians(90 - pole_dec), rows);
    eraRz(radians(meridian), rows);
    return glm::transpose(dmat3(glm::make_vec3(rows[0]), glm::make_vec3(rows[1]), glm::make_vec3(rows[2])));
}

Sky sky_from_centre(Instant time) {
    PositionVelocity moon_from_earth;
    PositionVelocity earth_from_sun;
    PositionVelocity earth_from_barycentre;
    eraMoon98(ERFA_DJ00, time / seconds_per_day, moon_from_earth);
    eraEpv00(ERFA_DJ00, time / seconds_per_day, earth_from_sun, earth_from_barycentre);
    const dvec3 earth = -glm::make_vec3(moon_from_earth[0]);
    const dmat3 to_moon = moon_orientation(time) * astronomical_unit_m;
    return {to_moon * (earth - glm::make_vec3(earth_from_sun[0])), to_moon * earth};
}

Sky sky_from_site(const SiteFrame& frame, Instant time) {
    const Sky sky = sky_from_centre(time);
    const dmat3 to_site = glm::transpose(frame.axes());
    return {to_site * (sky.sun - frame.origin()), to_site * (sky.earth - frame.origin())};
}

}  // namespace moonsite
