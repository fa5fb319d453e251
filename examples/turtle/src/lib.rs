//! Turtle graphics. A `.canvas` file sets the scene, and each `.turtle` file is a turtle that
//! draws when it hears a message. The picture is printed as SVG.

#![allow(non_snake_case, non_upper_case_globals)]

use std::collections::VecDeque;
use std::rc::Rc;

use gopr_runtime::App;

pub const Gop_game: &str = "Canvas";
pub const Gop_sprite: &str = "Turtle";

/// A place, measured from the middle of the canvas with y upwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn Gop_Add(&self, other: &Point) -> Point {
        at(self.x + other.x, self.y + other.y)
    }

    pub fn Gop_Mul(&self, factor: f64) -> Point {
        at(self.x * factor, self.y * factor)
    }
}

/// The point with these coordinates.
pub fn at(x: f64, y: f64) -> Point {
    Point { x, y }
}

/// How lines look, as in `pen colour = "red", width = 2`.
#[derive(Clone, PartialEq)]
pub struct Pen {
    /// Any colour that SVG knows.
    pub colour: String,
    pub width: f64,
}

impl Default for Pen {
    fn default() -> Pen {
        Pen { colour: "black".to_owned(), width: 1.0 }
    }
}

/// The base class of the main file.
#[derive(Default)]
pub struct Canvas {
    /// The side of the picture; 200 if it is not set.
    pub size: Option<u32>,
    messages: VecDeque<String>,
}

impl Canvas {
    /// Tells every turtle, once the current file or handler has finished.
    pub fn broadcast(&mut self, message: &str) {
        self.messages.push_back(message.to_owned());
    }
}

/// The base class of each `.turtle` file. It starts in the middle, facing right.
#[derive(Default)]
pub struct Turtle {
    pub position: Point,
    /// In degrees, anticlockwise.
    pub heading: f64,
    pen: Pen,
    lines: Vec<(Pen, Vec<Point>)>,
    handlers: Vec<(String, Rc<dyn Fn()>)>,
}

impl Turtle {
    /// Runs the lambda whenever this message is broadcast.
    pub fn on(&mut self, message: &str, handler: impl Fn() + 'static) {
        self.handlers.push((message.to_owned(), Rc::new(handler)));
    }

    /// Changes how the lines from now on look.
    pub fn pen(&mut self, pen: Pen) {
        self.pen = pen;
    }

    /// Draws a line ahead.
    pub fn forward(&mut self, distance: f64) {
        let (sin, cos) = self.heading.to_radians().sin_cos();
        let end = self.position.Gop_Add(&at(cos, sin).Gop_Mul(distance));
        match self.lines.last_mut() {
            Some((pen, points)) if *pen == self.pen && points.last() == Some(&self.position) => {
                points.push(end);
            }
            _ => self.lines.push((self.pen.clone(), vec![self.position, end])),
        }
        self.position = end;
    }

    pub fn left(&mut self, degrees: f64) {
        self.heading += degrees;
    }

    pub fn right(&mut self, degrees: f64) {
        self.heading -= degrees;
    }

    /// Moves to a point without drawing.
    pub fn jump__0(&mut self, to: Point) {
        self.position = to;
    }

    /// Moves to these coordinates without drawing.
    pub fn jump__1(&mut self, x: f64, y: f64) {
        self.position = at(x, y);
    }
}

/// Runs every file, delivers the messages, and prints the picture.
pub fn Gopt_Canvas_Main(app: &App<Canvas>) {
    app.MainEntry();
    let turtles = app.workers::<Turtle>();
    turtles.iter().for_each(|turtle| turtle.Main());

    // A handler uses its turtle and the canvas, so no `base()` guard may be alive while it runs.
    let next_message = || app.base().messages.pop_front();
    while let Some(message) = next_message() {
        for turtle in &turtles {
            let handlers = turtle.base().handlers.clone();
            let listening = handlers.iter().filter(|(wanted, _)| *wanted == message);
            listening.for_each(|(_, handler)| handler());
        }
    }

    let size = app.base().size.unwrap_or(200);
    println!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}">"#);
    for turtle in &turtles {
        println!(r#"<g id="{}" fill="none">"#, escaped(turtle.name()));
        for (pen, points) in &turtle.base().lines {
            println!("{}", polyline(pen, points, f64::from(size) / 2.0));
        }
        println!("</g>");
    }
    println!("</svg>");
}

fn polyline(pen: &Pen, points: &[Point], middle: f64) -> String {
    let points: Vec<String> =
        points.iter().map(|it| format!("{:.1},{:.1}", middle + it.x, middle - it.y)).collect();
    let (points, colour, width) = (points.join(" "), escaped(&pen.colour), pen.width);
    format!(r#"<polyline stroke="{colour}" stroke-width="{width}" points="{points}"/>"#)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
