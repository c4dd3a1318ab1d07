//! A line chart, as SVG or as text.

use console::Term;
use glidr::BigUint;
use plotters::prelude::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::symbols::Marker;
use ratatui::widgets::{self, Dataset, GraphType, Widget};

use super::Point;
use super::axis::Axis;
use crate::failure::Failure;
use crate::report::printable;

pub struct Chart {
    title: String,
    axes: [Axis; 2],
    /// In ticks.
    line: Vec<(f64, f64)>,
}

impl Chart {
    /// There is at least one point.
    pub fn new(title: &str, points: &[Point], log: [bool; 2]) -> Self {
        let axes = [0, 1].map(|axis| {
            let (counts, zero) = (points.iter().map(|point| &point[axis]), BigUint::ZERO);
            let least = counts.clone().min().filter(|_| axis == 0 || log[axis]);
            Axis::new(least.unwrap_or(&zero), counts.max().unwrap_or(&zero), log[axis])
        });
        let line = points.iter().map(|[x, y]| (axes[0].place(x), axes[1].place(y))).collect();
        Self { title: printable(title), axes, line }
    }

    fn name(&self, axis: usize) -> String {
        let scale = if self.axes[axis].is_logarithmic { " (logarithmic)" } else { "" };
        format!("{}{scale}", ["Generation", "Population"][axis])
    }

    pub fn svg(&self) -> Result<String, Failure> {
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, (900, 520)))
            .map_err(|error| Failure::Refused(format!("cannot draw the chart: {error}")))?;
        Ok(svg)
    }

    fn draw(&self, backend: SVGBackend) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let (page, [x, y]) = (backend.into_drawing_area(), &self.axes);
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .caption(&self.title, ("sans-serif", 24))
            .margin(16)
            .margin_right(48)
            .x_label_area_size(52)
            .y_label_area_size(104)
            .build_cartesian_2d(0.0..f64::from(x.ticks), 0.0..f64::from(y.ticks))?;
        chart
            .configure_mesh()
            .x_labels(x.ticks as usize + 1)
            .y_labels(y.ticks as usize + 1)
            .x_label_formatter(&|&tick| x.label(tick))
            .y_label_formatter(&|&tick| y.label(tick))
            .x_desc(self.name(0))
            .y_desc(self.name(1))
            .label_style(("sans-serif", 16))
            .max_light_lines(0)
            .bold_line_style(RGBColor(226, 230, 236))
            .draw()?;
        chart.draw_series(LineSeries::new(self.line.iter().copied(), RGBColor(13, 116, 144)))?;
        page.present()
    }

    pub fn text(&self) -> String {
        let terminal = Term::stdout().size_checked().filter(|_| Term::stdout().is_term());
        let (rows, columns) = terminal.unwrap_or((26, 100));
        let [x, y] = &self.axes;
        // Labels stand at even distances, so each tick gets a whole number of rows.
        let rows = (rows.clamp(12, 30) - 7) / y.ticks as u16 * y.ticks as u16;
        let labels = |axis: &Axis, ticks: Vec<u32>| {
            let labels = ticks.into_iter().map(|tick| axis.label(tick.into()));
            widgets::Axis::default().bounds([0.0, axis.ticks.into()]).labels(labels)
        };
        let line = Dataset::default().marker(Marker::Braille).graph_type(GraphType::Line).data(&self.line);
        let ends_and_middle =
            [0, x.ticks / 2, x.ticks].into_iter().step_by(1 + x.ticks as usize % 2).collect();
        let mut page = Buffer::empty(Rect::new(0, 0, columns.clamp(30, 160), rows.max(y.ticks as u16) + 3));
        widgets::Chart::new(vec![line])
            .x_axis(labels(x, ends_and_middle))
            .y_axis(labels(y, (0..=y.ticks).collect()))
            .render(page.area, &mut page);
        let lines = page.content.chunks(page.area.width.into()).map(|cells| {
            cells.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n"
        });
        let (chart, width) = (lines.collect::<String>(), usize::from(page.area.width));
        format!("{}\n{}\n{chart}{:>width$}\n", self.title, self.name(1), self.name(0))
    }
}
