#include "moonsite/terrain/features/catalogue.h"

#include <fmt/compile.h>

#include <charconv>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/io/csv.h"
#include "moonsite/terrain/features/laws.h"

namespace moonsite {
namespace {

/// A number and a comma. Whole numbers print several times faster than floats of a given precision.
template <int Decimals>
void append(std::string& text, double value) {
    std::int64_t scale = 1;
    for (int i = 0; i < Decimals; ++i) scale *= 10;
    const std::int64_t units = std::llrint(value * static_cast<double>(scale));
    const fmt::format_int whole(std::abs(units) / scale);
    const fmt::format_int fraction(std::abs(units) % scale + scale);
    if (units < 0) text += '-';
    text.append(whole.data(), whole.size())
        .append(1, '.')
        .append(fraction.data() + 1, Decimals)
        .append(1, ',');
}

/// Ids begin with a letter so that a spreadsheet keeps them as text.
void append_id(std::string& text, char letter, std::uint64_t id) {
    std::array<char, 20> field{};
    text.append(field.data(), fmt::format_to(field.data(), FMT_COMPILE("{}{:x}\n"), letter, id));
}

}  // namespace

std::string_view catalogue_header(FeatureKind kind) {
    return kind == FeatureKind::craters ? "x_m,y_m,diameter_m,fresh_depth_m,wear,age_myr,id\n"
                                        : "x_m,y_m,diameter_m,height_m,id\n";
}

std::string catalogue_rows(const Terrain& terrain, FeatureKind kind, const Bounds& area,
                           double min_diameter_m, const FeatureFilter& keep) {
    std::string text;
    const auto begin_row = [&](const auto& feature, double relief_m) {
        if (keep && !keep(feature.position)) return false;
        for (const double metres : {feature.position.x, feature.position.y, feature.diameter_m, relief_m})
            append<4>(text, metres);
        return true;
    };
    if (kind == FeatureKind::craters) {
        terrain.craters().for_each(area, min_diameter_m, [&](const Crater& crater) {
            if (!begin_row(crater, crater.depth_m)) return;
            append<5>(text, crater.wear);
            append<4>(text, crater.age_myr);
            append_id(text, 'C', crater.id);
        });
    } else {
        terrain.rocks().for_each(area, min_diameter_m, [&](const Rock& rock) {
            if (begin_row(rock, rock.height_m)) append_id(text, 'R', rock.id);
        });
    }
    return text;
}

const std::vector<SizeClass>& classes_of(const Terrain& terrain, FeatureKind kind) {
    return kind == FeatureKind::craters ? terrain.craters().classes() : terrain.rocks().classes();
}

double expected_per_m2(const Config& config, FeatureKind kind, double min_diameter_m) {
    const auto within = [&](const auto& law, auto wider_than) {
        return wider_than(law, std::clamp(min_diameter_m, law.min_diameter_m, law.max_diameter_m)) -
               wider_than(law, law.max_diameter_m);
    };
    return kind == FeatureKind::craters ? within(config.craters, craters_wider_than)
                                        : within(config.rocks, rocks_wider_than);
}

std::vector<CatalogueRow> read_catalogue(const fs::path& path, FeatureKind kind) {
    const MappedFile file(path);
    std::string_view text = file.text();
    const std::string_view header = trimmed(catalogue_header(kind));
    if (trimmed(take_line(text)) != header)
        throw InputError("{}:1: expected the header {}", path.string(), header);

    std::vector<CatalogueRow> rows;
    rows.reserve(std::ranges::count(text, '\n'));
    for_each_record(text, ',', path.string(), 2, [&](const CsvRecord& cells) {
        const auto number = [&](std::size_t i) {
            const std::optional<double> value = parse_number(cells[i]);
            if (!value || std::abs(*value) > 2 * max_reach_m) {
                throw InputError("{}:{}: field {} is not a number of metres on the site", path.string(),
                                 cells.line, i + 1);
            }
            return *value;
        };
        std::uint64_t id = 0;
        const std::string_view digits = cells[cells.size() - 1].substr(1);
        std::from_chars(digits.data(), digits.data() + digits.size(), id, 16);
        const bool crater = kind == FeatureKind::craters;
        rows.push_back({{number(0), number(1)},
                        number(2),
                        number(3),
                        crater ? number(4) : 0,
                        crater ? number(5) : 0,
                        id});
    });
    return rows;
}

}  // namespace moonsite
