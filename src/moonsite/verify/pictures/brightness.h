// How bright the ground is drawn, against the tracer.
#pragma once

#include "moonsite/verify/pictures/stage.h"

namespace moonsite {

Check check_lamplight(Stage& stage);   ///< C01
Check check_sunlight(Stage& stage);    ///< C02
Check check_bounce(Stage& stage);      ///< C03
Check check_lamp_surge(Stage& stage);  ///< C05
Check check_glow(Stage& stage);        ///< C06
Check check_earthshine(Stage& stage);  ///< C08

}  // namespace moonsite
