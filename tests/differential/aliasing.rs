//! Random functions that read parts of a linked structure while they replace other parts.
//!
//! Each store frees an object and the next allocation reuses its memory, so a read that wrongly
//! skips reference counting changes the output.

use crate::generator::Generator;

pub const LINK_DECLARATIONS: &str = r#"
type Link struct {
	name     string
	next     *Link
	children []*Link
	payload  any
}

var lastLink, sharedLink *Link
var linkCount int

func makeName() string {
	linkCount++
	return strings.Repeat(string(rune('a'+linkCount%26)), 20+linkCount%4)
}

func makeLink(depth int) *Link {
	if depth == 0 {
		return lastLink
	}
	return &Link{makeName(), makeLink(depth - 1), makeChildren(depth - 1), makeName()}
}

func makeChildren(depth int) []*Link { return []*Link{makeLink(depth), makeLink(depth)} }

func resetLinks() {
	lastLink = &Link{name: "last", payload: "last"}
	lastLink.next, lastLink.children = lastLink, makeChildren(0)
	sharedLink = makeLink(3)
}

func hashName(name string) int { return int(name[len(name)-1]) * len(name) }
func hashLink(link *Link) int  { return hashName(link.name) + hashName(link.next.name) }

func renameAndHash(target *Link, name string) int {
	target.name = makeName()
	return hashLink(makeLink(2)) + hashName(name)
}

func unlinkAndHash(target, link *Link) int {
	target.next = makeLink(2)
	return hashLink(makeLink(3)) + hashLink(link)
}

func panicIfOdd(link *Link, count int) int {
	if count%2 == 1 {
		panic(link.name)
	}
	return count + 1
}
"#;

/// The variables in scope.
#[derive(Clone)]
struct Scope {
    links: Vec<String>,
    names: Vec<String>,
    closures: Vec<String>,
    can_break: bool,
}

impl Generator {
    pub fn generate_linked_reads(&mut self) -> String {
        let links = ["root", "sharedLink"].map(String::from).into();
        let scope = Scope { links, names: Vec::new(), closures: Vec::new(), can_break: false };
        let body = self.generate_link_block(scope, 3, 14);
        format!(
            "resetLinks()\nroot, sum := makeLink(3), 0\n\
            {body}fmt.Println(sum, hashLink(root))\n"
        )
    }

    /// The same, in a function that recovers from the panics of its callees.
    pub fn generate_recovered_panics(&mut self) -> String {
        let links = vec!["root".into()];
        let scope = Scope { links, names: Vec::new(), closures: Vec::new(), can_break: false };
        let mut body = String::new();
        for _ in 0..3 {
            let (block, link) =
                (self.generate_link_block(scope.clone(), 1, 2), self.pick_link(&scope));
            let call = self.pick(&[
                "sum += CALL",
                "CALL",
                "sum = hashLink(root) + CALL*2",
                "if sum > 0 && CALL > 0 {\nsum++\n}",
                "defer func() { sum = sum*7 + 1 }()\nsum = CALL",
                "for range 2 {\ndefer func() { sum = CALL }()\n}",
            ]);
            let call =
                call.replace("CALL", &format!("panicIfOdd({link}, sum&{})", self.rng.u8(..3)));
            body += &format!("{{\n{block}}}\n{call}\n");
        }
        let recovery = self.pick(&["fmt.Println(recover())", "recover()", "sum++"]);
        format!(
            "resetLinks()\nattempt := func(root *Link) (sum int) {{\n\
            defer func() {{ {recovery} }}()\nsum = linkCount\n{body}return\n}}\n\
            for range 3 {{\nfmt.Println(attempt(makeLink(3)))\n}}\n"
        )
    }

    fn pick_link(&mut self, scope: &Scope) -> String {
        let steps = [".next", ".next", ".children[0]", ".children[1]"];
        let path = String::from_iter((0..self.rng.u32(..3)).map(|_| self.pick(&steps)));
        self.pick(&scope.links) + &path
    }

    fn pick_name(&mut self, scope: &Scope) -> String {
        match self.rng.u32(..4) {
            0 | 1 if !scope.names.is_empty() => self.pick(&scope.names),
            2 => self.pick_link(scope) + ".payload.(string)",
            _ => self.pick_link(scope) + ".name",
        }
    }

    fn generate_link_block(&mut self, mut scope: Scope, depth: u32, length: u32) -> String {
        let outer = (scope.links.len(), scope.names.len());
        let mut text = String::new();
        for _ in 0..length {
            text += &match self.rng.u32(..if depth == 0 { 7 } else { 9 }) {
                0..3 => self.generate_link_declaration(&mut scope),
                3..5 => self.generate_link_store(&scope) + "\nsum += hashLink(makeLink(3))",
                5..7 => self.generate_link_read(&scope),
                _ => self.generate_link_control(&mut scope, depth - 1),
            };
            text.push('\n');
        }
        let links = scope.links[outer.0..].iter().map(|link| format!("hashName({link}.name)"));
        let names = scope.names[outer.1..].iter().map(|name| format!("hashName({name})"));
        links.chain(names).fold(text, |text, hash| text + &format!("sum = sum*31 + {hash}\n"))
    }

    fn generate_link_declaration(&mut self, scope: &mut Scope) -> String {
        let (variable, link) = (self.name("v"), self.pick_link(scope));
        let (value, path) = match self.rng.u32(..7) {
            0 => {
                let name = self.pick_name(scope);
                scope.names.push(variable.clone());
                return format!("{variable} := {name}");
            }
            1 => {
                scope.names.push(variable.clone());
                return format!("{variable}, _ := {link}.payload.(string)");
            }
            2 => (format!("{link}.children"), format!("{variable}[0]")),
            3 => (format!("*{link}"), format!("{variable}.next")),
            4 => (format!("&{link}.children[1]"), format!("(*{variable})")),
            _ => (link, variable.clone()),
        };
        scope.links.push(path);
        format!("{variable} := {value}")
    }

    fn generate_link_store(&mut self, scope: &Scope) -> String {
        let (link, other) = (self.pick_link(scope), self.pick_link(scope));
        let store = self.pick(&[
            "LINK.next = makeLink(2)",
            "LINK.next = OTHER",
            "LINK.next, OTHER.next = OTHER.next, LINK.next",
            "LINK.name = makeName()",
            "LINK.name = makeName()\nLINK.name += LINK.name",
            "LINK.payload = makeName()",
            "LINK.children = makeChildren(1)",
            "LINK.children[0] = makeLink(2)",
            "LINK.children = append(LINK.children[1:], makeLink(1))",
            "copy(LINK.children, makeChildren(1))",
            "*LINK = *makeLink(2)",
            "root = makeLink(3)",
            "sharedLink = makeLink(3)",
        ]);
        store.replace("LINK", &link).replace("OTHER", &other)
    }

    fn generate_link_read(&mut self, scope: &Scope) -> String {
        let (link, other, name) =
            (self.pick_link(scope), self.pick_link(scope), self.pick_name(scope));
        let value = match self.rng.u32(..6) {
            0 => format!("renameAndHash({link}, {name})"),
            1 => format!("unlinkAndHash({link}, {other})"),
            2 => format!("hashName({name})"),
            3 | 4 if !scope.closures.is_empty() => {
                format!("{}({link}, 1)", self.pick(&scope.closures))
            }
            _ => format!("hashLink({link})"),
        };
        format!("sum ^= {value}")
    }

    fn generate_link_control(&mut self, scope: &mut Scope, depth: u32) -> String {
        let (kind, variable, link) = (self.rng.u32(..5), self.name("v"), self.pick_link(scope));
        let mut inner = scope.clone();
        inner.can_break = kind == 0 && scope.can_break || (1..4).contains(&kind);
        if kind >= 3 {
            inner.links.push(variable.clone());
        }
        let jump = if inner.can_break && self.chance(2) { "break\n" } else { "" };
        let body = self.generate_link_block(inner, depth, 4) + jump;
        match kind {
            0 => format!("if linkCount%3 > 0 {{\n{body}}}"),
            1 => format!("switch {{\ncase linkCount%3 > 0:\n{body}}}"),
            2 => format!("for range 2 {{\n{body}}}"),
            3 => format!("for _, {variable} := range {link}.children {{\n_ = {variable}\n{body}}}"),
            _ => {
                let closure = self.name("closure");
                scope.closures.push(closure.clone());
                format!(
                    "var {closure} func(*Link, int) int\n\
                    {closure} = func({variable} *Link, depth int) int {{\n{body}\
                    if depth > 0 {{\nreturn {closure}({variable}.next, depth-1)\n}}\n\
                    return hashLink({variable})\n}}\nsum ^= {closure}({link}, 0)"
                )
            }
        }
    }
}
