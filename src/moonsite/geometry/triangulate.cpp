#include "moonsite/geometry/triangulate.h"

#include <array>
#include <queue>

namespace moonsite {
namespace {

std::int64_t cross(ivec2 a, ivec2 b) {
    return std::int64_t{a.x} * b.y - std::int64_t{a.y} * b.x;
}

/// Whether the origin is strictly inside the circle through a counter-clockwise triangle. Exact.
bool encircles(ivec2 a, ivec2 b, ivec2 c) {
    const auto lift = [](ivec2 p) { return std::int64_t{p.x} * p.x + std::int64_t{p.y} * p.y; };
    return lift(a) * cross(b, c) + lift(b) * cross(c, a) + lift(c) * cross(a, b) > 0;
}

/// Calls `visit(x, y)` for the texels in a counter-clockwise triangle or on its edges.
template <class Visit>
void rasterise(const std::array<ivec2, 3>& corners, Visit visit) {
    const ivec2 low = glm::min(glm::min(corners[0], corners[1]), corners[2]);
    const ivec2 high = glm::max(glm::max(corners[0], corners[1]), corners[2]);
    for (int y = low.y; y <= high.y; ++y) {
        int first = low.x;
        int last = high.x;
        for (int i = 0; i < 3; ++i) {
            const ivec2 from = corners[i];
            const ivec2 along = corners[(i + 1) % 3] - from;
            const int run = along.x * (y - from.y);
            if (along.y > 0) last = std::min(last, from.x + floor_div(run, along.y));
            if (along.y < 0) first = std::max(first, from.x + ceil_div(-run, -along.y));
        }
        for (int x = first; x <= last; ++x) visit(x, y);
    }
}

class Refiner {
public:
    Refiner(const Raster<dvec3>& points, const dvec3& moon_centre, double max_error_m)
        : points_(&points),
          moon_centre_(moon_centre),
          max_error_m_(max_error_m),
          roles_(points.window(), Role::settled) {
        const Window w = points.window();
        for_each_texel(w.grown(-1), [&](int x, int y) { roles_.at(x, y) = Role::optional; });
        texels_ = {{w.x, w.y}, {w.x_end() - 1, w.y}, {w.x_end() - 1, w.y_end() - 1}, {w.x, w.y_end() - 1}};
        for (const auto& [from, to] : {std::pair(0, 1), std::pair(1, 2), std::pair(3, 2), std::pair(0, 3)})
            simplify_side(texels_[from], texels_[to]);
        edges_ = {{0, none}, {1, none}, {2, 3}, {0, 2}, {2, none}, {3, none}};
        versions_ = {0, 0};
        survey(0);
        survey(1);
    }

    Triangulation run() {
        while (!queue_.empty()) {
            const Candidate worst = queue_.top();
            queue_.pop();
            if (worst.version == versions_[worst.triangle]) insert(worst.texel, worst.triangle);
        }
        Triangulation result{std::move(texels_), {}};
        for (std::size_t e = 0; e < edges_.size(); e += 3)
            result.triangles.emplace_back(edges_[e].from, edges_[e + 1].from, edges_[e + 2].from);
        return result;
    }

private:
    static constexpr int none = -1;

    enum class Role : std::uint8_t { settled, optional, required };

    /// Triangle t has edges 3t to 3t + 2.
    struct HalfEdge {
        int from;
        int twin;
    };

    struct Candidate {
        double urgency;
        ivec2 texel;
        int triangle;
        int version;

        bool operator<(const Candidate& other) const { return urgency < other.urgency; }
    };

    static int next(int edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
    dvec3 point(ivec2 texel) const { return points_->at(texel.x, texel.y); }
    dvec3 vertex(ivec2 texel) const { return glm::vec3(point(texel)); }

    std::array<ivec2, 3> corners(int triangle) const {
        const int e = 3 * triangle;
        return {texels_[edges_[e].from], texels_[edges_[e + 1].from], texels_[edges_[e + 2].from]};
    }

    /// Douglas and Peucker's split. Half the error is kept back for the tilt of the triangles that will stand
    /// on the side.
    void simplify_side(ivec2 from, ivec2 to) {
        const int length = (to.x - from.x) + (to.y - from.y);
        const ivec2 step = (to - from) / length;
        double worst = max_error_m_ / 2;
        ivec2 split = from;
        for (int i = 1; i < length; ++i) {
            const double error =
                glm::distance(point(from + step * i), glm::mix(vertex(from), vertex(to), 1.0 * i / length));
            if (error > worst) std::tie(worst, split) = std::pair(error, from + step * i);
        }
        if (split == from) return;
        roles_.at(split.x, split.y) = Role::required;
        simplify_side(from, split);
        simplify_side(split, to);
    }

    /// Queues the triangle's worst texel, unless all are good enough.
    void survey(int triangle) {
        const std::array<ivec2, 3> texels = corners(triangle);
        const dvec3 a = vertex(texels[0]);
        const dvec3 b = vertex(texels[1]);
        const dvec3 c = vertex(texels[2]);
        const dvec3 normal = glm::cross(b - a, c - a);
        // Scaled so that it turns an offset from the plane into a height above it.
        const double radius = std::max(
            {glm::distance(a, moon_centre_), glm::distance(b, moon_centre_), glm::distance(c, moon_centre_)});
        const dvec3 gauge = normal * (radius / glm::dot(normal, a - moon_centre_));
        Candidate worst{max_error_m_, {}, triangle, ++versions_[triangle]};
        rasterise(texels, [&](int x, int y) {
            const Role role = roles_.at(x, y);
            if (role == Role::settled) return;
            const double urgency = std::abs(glm::dot(gauge, points_->at(x, y) - a)) +
                                   (role == Role::required ? max_error_m_ + 1e-9 : 0);
            if (urgency > worst.urgency)
                std::tie(worst.urgency, worst.texel) = std::pair(urgency, ivec2(x, y));
        });
        if (worst.urgency > max_error_m_) queue_.push(worst);
    }

    /// Widens the cavity across `edge` while the triangle beyond encircles `texel`. Its rim comes out in
    /// order.
    void dig(int edge, ivec2 texel) {
        const int twin = edges_[edge].twin;
        if (twin != none) {
            const auto [a, b, c] = corners(twin / 3);
            if (encircles(a - texel, b - texel, c - texel)) {
                slots_.push_back(twin / 3);
                dig(next(twin), texel);
                dig(next(next(twin)), texel);
                return;
            }
        }
        rim_.push_back(edges_[edge]);
    }

    /// Bowyer and Watson's step: a fan from the new vertex to the rim of its cavity.
    void insert(ivec2 texel, int triangle) {
        slots_.assign(1, triangle);
        rim_.clear();
        for (int i = 0; i < 3; ++i) dig(3 * triangle + i, texel);
        const int apex = static_cast<int>(texels_.size());
        texels_.push_back(texel);
        roles_.at(texel.x, texel.y) = Role::settled;

        // A vertex on the window's side opens the fan there.
        const auto end_of = [&](std::size_t i) { return rim_[(i + 1) % rim_.size()].from; };
        std::size_t gap = 0;
        while (gap < rim_.size() && cross(texels_[rim_[gap].from] - texel, texels_[end_of(gap)] - texel) != 0)
            ++gap;
        const bool open = gap < rim_.size();
        if (open) std::ranges::rotate(rim_, rim_.begin() + static_cast<std::ptrdiff_t>(gap) + 1);
        const std::size_t count = rim_.size() - (open ? 1 : 0);
        while (slots_.size() < count) {
            slots_.push_back(static_cast<int>(versions_.size()));
            versions_.push_back(0);
        }
        edges_.resize(3 * versions_.size());
        for (std::size_t i = 0; i < count; ++i) {
            const int e = 3 * slots_[i];
            edges_[e] = rim_[i];
            edges_[e + 1] = {end_of(i), open && i + 1 == count ? none : 3 * slots_[(i + 1) % count] + 2};
            edges_[e + 2] = {apex, open && i == 0 ? none : 3 * slots_[(i + count - 1) % count] + 1};
            if (rim_[i].twin != none) edges_[rim_[i].twin].twin = e;
            survey(slots_[i]);
        }
    }

    const Raster<dvec3>* points_;
    dvec3 moon_centre_;
    double max_error_m_;
    Raster<Role> roles_;
    std::vector<ivec2> texels_;
    std::vector<HalfEdge> edges_;
    std::vector<int> versions_;  ///< Of each triangle. A candidate from an older one is stale.
    std::priority_queue<Candidate> queue_;
    std::vector<int> slots_;
    std::vector<HalfEdge> rim_;
};

}  // namespace

Triangulation triangulate(const Raster<dvec3>& points, const dvec3& moon_centre, double max_error_m) {
    return Refiner(points, moon_centre, max_error_m).run();
}

}  // namespace moonsite
