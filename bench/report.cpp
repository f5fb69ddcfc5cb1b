// A comparison as Markdown, CSV and SVG.
#include <cmath>
#include <iomanip>
#include <sstream>

#include "comparison.hpp"

namespace sonde::bench {
namespace {

// As text in Markdown or SVG, whatever characters a file's name has.
std::string escaped(const std::string& name) {
  std::string text;
  for (const char c : name) {
    if (std::string_view("<>&\"|*[]`\\\n").find(c) == std::string_view::npos) {
      text += c;
    } else {
      text.append("&#").append(std::to_string(int{c})).append(";");
    }
  }
  return text;
}

std::string times(const std::optional<double>& ratio) { return ratio ? figure(*ratio) + "×" : ""; }

// The geometric mean of `ratio` over the rows that have one.
template <class Ratio>
std::optional<double> mean_of(const std::vector<Row>& rows, const Ratio& ratio) {
  double sum = 0;
  int count = 0;
  for (const Row& row : rows) {
    if (const std::optional<double> value = ratio(row)) {
      sum += std::log(*value);
      ++count;
    }
  }
  return count > 0 ? std::optional(std::exp(sum / count)) : std::nullopt;
}

void write_head(std::ostream& out, const std::vector<std::string>& titles) {
  for (const std::string& title : titles) {
    out << "| " << title << ' ';
  }
  out << "|\n|---|";
  for (std::size_t i = 1; i < titles.size(); ++i) {
    out << "--:|";
  }
  out << '\n';
}

void write_means(std::ostream& out, const Comparison& comparison, std::size_t sonde) {
  const auto write = [&](const std::string& against, const auto& ratio) {
    out << "| " << comparison.contenders[sonde].name << " against " << against << " | "
        << times(mean_of(comparison.rows, ratio));
    for (std::size_t kind = 0; kind < 3; ++kind) {
      out << " | "
          << times(mean_of(comparison.rows, [&](const Row& r) { return r.kind == kind ? ratio(r) : std::nullopt; }));
    }
    double worst = unlimited;
    for (const Row& row : comparison.rows) {
      worst = std::min(worst, ratio(row).value_or(unlimited));
    }
    out << " | " << times(worst < unlimited ? std::optional(worst) : std::nullopt) << " |\n";
  };
  write("the fastest physics engine", [&](const Row& row) { return comparison.lead(row, sonde); });
  for (std::size_t peer = 0; peer < comparison.contenders.size(); ++peer) {
    if (comparison.contenders[peer].role != Role::sonde) {
      write(comparison.contenders[peer].name, [&](const Row& row) {
        const std::optional<Timing>& theirs = row.timings[peer];
        return theirs ? std::optional(theirs->nanoseconds / row.timings[sonde]->nanoseconds) : std::nullopt;
      });
    }
  }
}

// A dot for each contender in each row, on a logarithmic axis of time.
class Chart {
 public:
  explicit Chart(const Comparison& comparison) : comparison_(&comparison) {
    for (const Row& row : comparison.rows) {
      for (const std::optional<Timing>& timing : row.timings) {
        if (timing) {
          first_decade_ = std::min(first_decade_, static_cast<int>(std::floor(std::log10(timing->nanoseconds))));
          last_decade_ = std::max(last_decade_, static_cast<int>(std::ceil(std::log10(timing->nanoseconds))));
        }
      }
    }
  }

  void write(std::ostream& out) const {
    const double bottom = y_of(comparison_->rows.size());
    out << R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 )" << bottom + 10
        << R"(" font-family="sans-serif" font-size="12" fill="#222">)" << '\n'
        << R"(<rect width="100%" height="100%" fill="white"/>)" << '\n';
    text(out, 10, 20, "start", "Time for one query. Less is better.");
    text(out, 890, top - 22, "end", "Lead");
    for (std::size_t i = 0; i < comparison_->contenders.size(); ++i) {
      const double x = 270 + 120 * static_cast<double>(i);
      dot(out, x, 16, i);
      text(out, x + 9, 20, "start", comparison_->contenders[i].name);
    }
    for (int decade = first_decade_; decade <= last_decade_; ++decade) {
      const double nanoseconds = std::pow(10.0, decade);
      const int unit = std::clamp(decade / 3, 0, 2);
      std::ostringstream label;
      label << nanoseconds / std::pow(1000.0, unit)
            << std::array{" ns", " µs", " ms"}.at(static_cast<std::size_t>(unit));
      line(out, {x_of(nanoseconds), top - 14, x_of(nanoseconds), bottom - 8}, "#bbb");
      text(out, x_of(nanoseconds), top - 22, "middle", label.str());
    }
    for (std::size_t i = 0; i < comparison_->rows.size(); ++i) {
      write_row(out, comparison_->rows[i], y_of(i));
    }
    out << "</svg>\n";
  }

 private:
  static constexpr double top = 72;
  static constexpr double left = 190;
  static constexpr double right = 820;

  static double y_of(std::size_t row) { return top + 17 * static_cast<double>(row); }

  [[nodiscard]] double x_of(double nanoseconds) const {
    return left +
           (right - left) * (std::log10(nanoseconds) - first_decade_) / std::max(last_decade_ - first_decade_, 1);
  }

  static void text(std::ostream& out, double x, double y, const char* anchor, const std::string& words) {
    out << R"(<text x=")" << x << R"(" y=")" << y << R"(" text-anchor=")" << anchor << R"(">)" << escaped(words)
        << "</text>\n";
  }

  static void line(std::ostream& out, const std::array<double, 4>& ends, const char* colour) {
    out << R"(<path d="M)" << ends[0] << ' ' << ends[1] << 'L' << ends[2] << ' ' << ends[3] << R"(" stroke=")" << colour
        << "\"/>\n";
  }

  // In Okabe and Ito's colours, which the colour-blind can tell apart.
  void dot(std::ostream& out, double x, double y, std::size_t contender) const {
    const std::array colours{"#56b4e9", "#d55e00", "#999999", "#009e73"};
    const auto role = static_cast<std::size_t>(comparison_->contenders[contender].role);
    out << R"(<circle cx=")" << x << R"(" cy=")" << y << R"(" r="4.5" fill=")"
        << (contender == 0 ? "#0072b2" : colours.at(role)) << "\"/>\n";
  }

  void write_row(std::ostream& out, const Row& row, double y) const {
    line(out, {left, y, right, y}, "#eee");
    text(out, left - 12, y + 4, "end", row.name);
    text(out, 890, y + 4, "end", times(comparison_->lead(row, 0)));
    for (std::size_t i = row.timings.size(); i-- > 0;) {
      if (row.timings[i]) {
        dot(out, x_of(row.timings[i]->nanoseconds), y, i);
      }
    }
  }

  const Comparison* comparison_;
  int first_decade_ = 9;
  int last_decade_ = 0;
};

}  // namespace

std::string figure(double value) {
  std::ostringstream out;
  const double size = std::abs(value);
  out << std::fixed << std::setprecision(size >= 100 ? 0 : (size >= 10 ? 1 : 2)) << value;
  return out.str();
}

void write_markdown(std::ostream& out, const Comparison& comparison) {
  out << "Nanoseconds a query. The lead is " << comparison.contenders[0].name
      << "'s over the fastest physics engine. In brackets: how a peer's number of hits differs, where by over 1%.\n\n";
  std::vector<std::string> titles = each(comparison.contenders, [](const Contender& c) { return c.name; });
  titles.insert(titles.begin(), {"Task", "Hits"});
  titles.emplace_back("Lead");
  write_head(out, titles);
  for (const Row& row : comparison.rows) {
    out << "| " << escaped(row.name) << " | " << row.timings[0]->hits;
    for (const std::optional<Timing>& timing : row.timings) {
      out << " | " << (timing ? figure(timing->nanoseconds) : "");
      if (timing && !timing->agrees()) {
        out << " (" << std::showpos << std::lround(100 * timing->deviation()) << std::noshowpos << "%)";
      }
    }
    out << " | " << times(comparison.lead(row, 0)) << " |\n";
  }
  out << '\n';
  write_head(out, {"Speed, geometric mean", "All", "Rays", "Sweeps", "Overlaps", "Worst task"});
  for (std::size_t i = 0; i < comparison.contenders.size() && comparison.contenders[i].role == Role::sonde; ++i) {
    write_means(out, comparison, i);
  }
}

void write_csv(std::ostream& out, const Comparison& comparison) {
  out << "task,contender,nanoseconds,hits,expected_hits\n";
  for (const Row& row : comparison.rows) {
    for (std::size_t i = 0; i < row.timings.size(); ++i) {
      if (const std::optional<Timing>& timing = row.timings[i]) {
        out << std::quoted(row.name, '"', '"') << ',' << comparison.contenders[i].name << ',' << timing->nanoseconds
            << ',' << timing->hits << ',' << timing->expected_hits << '\n';
      }
    }
  }
}

void write_chart(std::ostream& out, const Comparison& comparison) { Chart(comparison).write(out); }

}  // namespace sonde::bench
