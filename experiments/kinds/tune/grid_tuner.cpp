// Grid search: every combination of values plays every opening, and the highest total score wins.
#include <pitlab/experiments/kinds/tune/tuner.hpp>

#include <algorithm>
#include <cmath>

namespace pitlab::internal {
namespace {

class GridTuner final : public Tuner {
 public:
  GridTuner(const std::vector<Parameter>& parameters, int points) {
    for (const Parameter& parameter : parameters) {
      axes_.push_back(parameter.grid_coordinates(points));
      size_ *= static_cast<double>(axes_.back().size());
    }
  }

  [[nodiscard]] double min_trials() const override { return 2 * size_; }
  [[nodiscard]] std::int64_t trials_per_opening() const override { return std::llround(size_); }
  [[nodiscard]] std::int64_t batch_size() const override { return 10000; }

  [[nodiscard]] std::vector<Point> propose(std::int64_t count) const override {
    std::vector<Point> points(count);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = point_at(trials_ + i);
    return points;
  }

  void add(const Trial& trial) override {
    if (trials_ < trials_per_opening()) totals_.push_back(0);
    totals_[trials_ % trials_per_opening()] += trial.score;
    ++trials_;
  }

  [[nodiscard]] Point recommend() const override {
    return point_at(std::ranges::max_element(totals_) - totals_.begin());
  }

 private:
  [[nodiscard]] Point point_at(std::size_t index) const {
    Point point;
    for (const auto& axis : axes_) {
      point.push_back(axis[index % axis.size()]);
      index /= axis.size();
    }
    return point;
  }

  std::vector<std::vector<double>> axes_;  // The coordinates of each parameter.
  std::vector<double> totals_;             // The total score of each grid point.
  std::int64_t trials_ = 0;
  double size_ = 1;  // The number of grid points. An unchecked config may overflow an integer.
};

}  // namespace

std::unique_ptr<Tuner> make_grid_tuner(const std::vector<Parameter>& parameters, int points) {
  return std::make_unique<GridTuner>(parameters, points);
}

}  // namespace pitlab::internal
