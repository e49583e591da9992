// Which column of a list of craters or rocks holds what, and in which unit.
#pragma once

#include <array>

#include "moonsite/config/config.h"
#include "moonsite/io/table.h"
#include "moonsite/terrain/features/feature_kind.h"

namespace moonsite {

enum class Quantity : std::uint8_t {
    x,
    y,
    latitude,
    longitude,
    diameter,
    depth,
    fresh_depth,
    wear,
    age,
    height,
    list_row,  ///< In a site's copy: the row's number in the user's list.
};

/// Our own heading for each quantity, which names the unit that it is kept in.
inline constexpr std::array<std::string_view, 11> own_headings{
    "x_m",           "y_m",  "latitude_deg", "longitude_deg", "diameter_m", "depth_m",
    "fresh_depth_m", "wear", "age_myr",      "height_m",      "list_row"};

template <class Value>
struct ByQuantity {
    std::array<Value, own_headings.size()> values{};

    Value& operator[](Quantity quantity) { return values[static_cast<std::size_t>(quantity)]; }
    const Value& operator[](Quantity quantity) const { return values[static_cast<std::size_t>(quantity)]; }
};

/// The columns that a vector file's shapes are turned into.
inline constexpr std::string_view shape_headings = "shape_latitude,shape_longitude,shape_diameter";

struct ListColumn {
    std::string heading{};  ///< Empty if the list has none.
    double scale = 1;       ///< To our unit.
};

class ListColumns {
public:
    /// `names` is what the user has said of the columns.
    ListColumns(FeatureKind kind, ColumnNames names);

    /// Whether a heading, as `column_key` gives it, is of use.
    bool knows(const std::string& key) const;

    /// Throws InputError, with the setting that settles it, unless sizes and places are there beyond doubt.
    ByQuantity<ListColumn> choose(const Table& table) const;

    /// The option that adds to what the user has said: "--set 'features.crater_columns={...}'".
    std::string advice(const ColumnNames& more) const;

private:
    bool is_left_out(Quantity quantity) const;
    void refuse_misspelt(const Table& table, const ByQuantity<ListColumn>& chosen) const;

    FeatureKind kind_;
    ColumnNames names_;
};

}  // namespace moonsite
