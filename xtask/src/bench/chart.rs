//! The chart of docs/performance.md.

const WIDTH: f64 = 760.0;
const LEFT: f64 = 110.0;
const LONGEST_BAR: f64 = 480.0;
const ROW: f64 = 20.0;
const OURS: &str = "#1f6feb";
const THEIRS: &str = "#9aa4af";

#[derive(Default)]
pub(super) struct Chart {
    elements: String,
    height: f64,
}

impl Chart {
    fn text(&mut self, x: f64, attributes: &str, text: &str) {
        self.elements += &format!("<text x=\"{x:.0}\" y=\"{}\"{attributes}>{text}</text>\n", self.height + 13.0);
    }

    fn title(&mut self, title: &str) {
        self.height += ROW / 2.0;
        self.text(10.0, " font-weight=\"bold\"", title);
        self.height += 1.3 * ROW;
    }

    fn bar(&mut self, name: &str, share: f64, colour: &str, label: &str) {
        let (width, y) = (share * LONGEST_BAR, self.height);
        self.text(LEFT - 8.0, " text-anchor=\"end\"", name);
        self.elements +=
            &format!("<rect x=\"{LEFT}\" y=\"{y}\" width=\"{width:.1}\" height=\"17\" fill=\"{colour}\"/>\n");
        self.text(LEFT + width + 6.0, "", label);
        self.height += ROW;
    }

    /// Takes each set's name, our cost and Eden's.
    pub(super) fn sets(&mut self, sets: &[(&str, f64, f64)]) {
        self.title("CPU instructions for each Maxwell instruction");
        let most = sets.iter().map(|set| set.2).fold(0.0, f64::max);
        for &(name, ours, edens) in sets {
            self.bar(name, ours / most, OURS, &format!("maxrec {ours:.0}: {:.1} times fewer", edens / ours));
            self.bar("", edens / most, THEIRS, &format!("Eden {edens:.0}"));
            self.height += ROW / 4.0;
        }
    }

    pub(super) fn stages(&mut self, stages: &[(&str, f64)]) {
        self.title("Where they go, over scenes");
        let most = stages.iter().map(|stage| stage.1).fold(0.0, f64::max);
        stages.iter().for_each(|&(name, cost)| self.bar(name, cost / most, OURS, &format!("{cost:.0}")));
    }

    pub(super) fn svg(&self) -> String {
        let (height, elements) = (self.height + ROW / 2.0, &self.elements);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" font-family=\"sans-serif\" \
             font-size=\"13\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{elements}</svg>\n"
        )
    }
}
