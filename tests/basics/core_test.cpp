#include <future>

#include "moonsite/core/parallel.h"
#include "moonsite/core/random.h"
#include "moonsite/io/png.h"
#include "moonsite/verify/report/html.h"
#include "support/support.h"

namespace moonsite::testing {

TEST_CASE("An image's bytes do not depend on where in memory it is deflated") {
    // Stretches that repeat every 1 to 4 bytes, from few enough values that they recur.
    Image image(20000, 1, 3);
    Random random(Key(1, Layer::relief));
    for (std::size_t i = 0, period = 1; i < image.bytes.size(); ++i) {
        if (i % 12 == 0) period = 1 + random.bits() % 4;
        image.bytes[i] =
            i % 12 < period ? static_cast<std::uint8_t>(random.bits() % 6) : image.bytes[i - period];
    }
    const Bytes expected = Png(image).bytes();
    std::vector<std::future<Bytes>> on_own_stacks(500);
    for (auto& file : on_own_stacks)
        file = std::async(std::launch::async, [&] { return Png(image).bytes(); });
    CHECK(std::ranges::count(on_own_stacks, expected, &std::future<Bytes>::get) == 500);
}

TEST_CASE("libpng reads back an image deflated in many bands") {
    Image image(701, 903, GENERATE(1, 3, 4));
    Random random(Key(1, Layer::relief));
    for (std::uint8_t& byte : image.bytes.span()) byte = static_cast<std::uint8_t>(random.bits());
    Bytes file = Png(image).bytes();
    const Image back = GENERATE(false, true) ? decode_own_png(file, "test") : decode_png(file, "test");
    CHECK(back.width == 701);
    CHECK(std::ranges::equal(back.bytes.span(), image.bytes.span()));

    file.resize(file.size() / 2);
    CHECK(mentions(refusal([&] { decode_png(file, "half.png"); }), "half.png"));
    CHECK(mentions(refusal([&] { decode_own_png(file, "half.png"); }), "half.png"));
}

TEST_CASE("A parallel stream delivers in order") {
    Bytes seen;
    parallel_stream(
        200, [](std::size_t i) { return Bytes(1, static_cast<std::uint8_t>(i)); },
        [&](std::size_t, Bytes& bytes) { seen.push_back(bytes[0]); });
    CHECK(seen.size() == 200);
    CHECK(std::ranges::is_sorted(seen));
}

TEST_CASE("A user's text stays text in HTML") {
    CHECK(escape_html("<b a=\"1\">&é") == "&#60;b a=&#34;1&#34;&#62;&#38;é");
}

}  // namespace moonsite::testing
