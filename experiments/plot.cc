#include "experiments/plot.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <set>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "games/formats/text.h"

namespace spar::experiments {
namespace {

constexpr double kWidth = 840;
constexpr double kLeft = 70;
constexpr double kRight = kWidth - 30;
constexpr double kLineHeight = 20;

// Okabe and Ito's, which the colour-blind can tell apart.
constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                 "#e69f00", "#56b4e9", "#000000"};
constexpr std::array kDashes = {"none", "8 4", "2 3"};

const char* ColourOf(size_t curve) { return kColours[curve % kColours.size()]; }

std::string Stroke(size_t curve) {
  return absl::StrFormat(
      R"(stroke="%s" stroke-width="2" stroke-dasharray="%s")", ColourOf(curve),
      kDashes[curve / kColours.size() % kDashes.size()]);
}

std::string Label(double x, double y, std::string_view anchor,
                  std::string_view text) {
  return absl::StrFormat(
      "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n", x, y,
      anchor,
      absl::StrReplaceAll(ToUtf8Line(text),
                          {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
}

std::string Line(double x1, double y1, double x2, double y2,
                 std::string_view stroke) {
  return absl::StrFormat("<path d=\"M%.1f %.1fL%.1f %.1f\" %s/>\n", x1, y1, x2,
                         y2, stroke);
}

// A frame with the logarithm of compute across, and Elo up.
class Panel {
 public:
  Panel(const std::set<double>& budgets, const std::set<double>& elos,
        double top, double height)
      : budgets_(budgets), top_(top), height_(height) {
    const double span = std::max(*elos.rbegin() - *elos.begin(), 50.0);
    step_ = std::pow(10, std::floor(std::log10(span / 5)));
    for (const double factor : {2.0, 2.5, 2.0}) {
      if (span / step_ > 7) step_ *= factor;
    }
    low_ = step_ * (std::ceil(*elos.begin() / step_) - 1);
    high_ = step_ * (std::floor(*elos.rbegin() / step_) + 1);
  }

  double X(double compute) const {
    const double first = std::log(*budgets_.begin()) - 0.15;
    const double last = std::log(*budgets_.rbegin()) + 0.15;
    return std::lerp(kLeft, kRight,
                     (std::log(compute) - first) / (last - first));
  }
  double Y(double elo) const {
    return top_ + (height_ * (high_ - elo) / (high_ - low_));
  }
  std::string At(double compute, double elo) const {
    return absl::StrFormat("%.1f,%.1f ", X(compute), Y(elo));
  }
  double bottom() const { return top_ + height_ + (3 * kLineHeight); }

  std::string Axes(std::string_view title, Measure measure) const {
    std::string svg = Label(kLeft, top_ - 10, "start", title);
    for (int64_t step = std::llround(low_ / step_);
         step <= std::llround(high_ / step_); ++step) {
      const double elo = step_ * static_cast<double>(step);
      svg += Line(kLeft, Y(elo), kRight, Y(elo),
                  step == 0 ? R"(stroke="#888")" : R"(stroke="#e4e4e4")");
      svg += Label(kLeft - 8, Y(elo) + 4, "end", absl::StrCat(elo));
    }
    const double base = top_ + height_;
    double taken = 0;
    for (const double budget : budgets_) {
      svg += Line(X(budget), base, X(budget), base + 5, R"(stroke="#888")");
      if (X(budget) < taken) continue;
      svg +=
          Label(X(budget), base + kLineHeight, "middle", FormatCompute(budget));
      taken = X(budget) + 64;
    }
    return svg + Label((kLeft + kRight) / 2, base + (2 * kLineHeight), "middle",
                       NameOf(measure));
  }

  std::string Dot(double x, double elo, size_t curve) const {
    return absl::StrFormat(
        "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"%s\"/>\n", x, Y(elo),
        ColourOf(curve));
  }

 private:
  const std::set<double>& budgets_;
  double top_;
  double height_;
  double step_ = 0;
  double low_ = 0;
  double high_ = 0;
};

std::string DrawStrength(const Panel& panel, const Curve& curve, size_t index) {
  std::string mean;
  std::string band;
  std::string dots;
  for (const CurvePoint& point : curve.points) {
    mean += panel.At(point.compute, point.elo);
    band += panel.At(point.compute, std::ranges::max(point.by_run));
    dots += panel.Dot(panel.X(point.compute), point.elo, index);
  }
  for (const CurvePoint& point : std::views::reverse(curve.points))
    band += panel.At(point.compute, std::ranges::min(point.by_run));
  return absl::StrFormat(
      "<polygon points=\"%s\" fill=\"%s\" opacity=\"0.18\"/>\n"
      "<polyline points=\"%s\" fill=\"none\" %s/>\n%s",
      band, ColourOf(index), mean, Stroke(index), dots);
}

// Side by side, as several groups have their bars at one budget.
std::string DrawGaps(const Panel& panel, std::span<const Curve> curves) {
  std::string svg;
  const double spacing = std::min(8.0, 48.0 / curves.size());
  for (size_t index = 1; index < curves.size(); ++index) {
    for (const CurvePoint& point : curves[index].points) {
      if (!point.gap) continue;
      const auto& [elo, error] = *point.gap;
      const double x =
          panel.X(point.compute) + (spacing * (index - (curves.size() / 2.0)));
      svg +=
          Line(x, panel.Y(elo - error), x, panel.Y(elo + error), Stroke(index));
      svg += panel.Dot(x, elo, index);
    }
  }
  return svg;
}

}  // namespace

std::string PlotSvg(const Comparison& comparison) {
  const std::vector<Curve>& curves = comparison.curves;
  std::set<double> budgets;
  std::set<double> elos;
  std::set<double> gaps = {0};
  std::string svg;
  double y = 0;
  for (size_t index = 0; index < curves.size(); ++index) {
    const size_t runs = curves[index].runs.size();
    y += kLineHeight;
    svg += Line(kLeft, y, kLeft + 24, y, Stroke(index));
    svg += Label(kLeft + 32, y + 4, "start",
                 absl::StrCat(curves[index].name, " (", runs,
                              runs == 1 ? " run)" : " runs)"));
    for (const CurvePoint& point : curves[index].points) {
      budgets.insert(point.compute);
      elos.insert(point.by_run.begin(), point.by_run.end());
      if (const auto& gap = point.gap)
        gaps.insert({gap->elo - gap->error95, gap->elo + gap->error95});
    }
  }
  for (const AnchorRating& anchor : comparison.anchors)
    elos.insert(anchor.gap.elo);

  const Panel strength(budgets, elos, y + 48, 320);
  svg +=
      strength.Axes("Elo on " + comparison.game + ", with bands over the runs",
                    comparison.measure);
  for (const auto& [name, gap] : comparison.anchors) {
    const double level = strength.Y(gap.elo);
    svg += Line(kLeft, level, kRight, level,
                R"(stroke="#555" stroke-dasharray="2 4")");
    svg += Label(kLeft + 4, level - 5, "start", name);
  }
  for (size_t index = 0; index < curves.size(); ++index)
    svg += DrawStrength(strength, curves[index], index);
  y = strength.bottom();
  if (gaps.size() > 1) {
    const Panel panel(budgets, gaps, y + 24, 170);
    svg += panel.Axes("Elo over " + curves[0].name + ", with 95% intervals",
                      comparison.measure);
    svg += DrawGaps(panel, curves);
    y = panel.bottom();
  }
  return absl::StrFormat(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %.0f %.0f\" "
      "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n"
      "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n",
      kWidth, y, svg);
}

}  // namespace spar::experiments
