//! Strings, maps, interfaces and reflection, against simple models.

use std::collections::BTreeMap;

use gopr_runtime::prelude::*;
use gopr_runtime::reflect::Place;
use gopr_runtime::{Field, INT, INT64, STRING, TypeOf, record};

#[test]
fn appending_to_a_string_changes_no_other() {
    for opening in ["ab", "long enough to need an object"] {
        let mut first = Str::EMPTY;
        first.push(opening.as_bytes());
        let (mut second, mut head) = (first.clone(), first.slice(0, first.size() - 1));
        first.push(b"c");
        second.push(b"d");
        head.push(&first);
        let short = &opening[..opening.len() - 1];
        let expected = [format!("{opening}c"), format!("{opening}d"), format!("{short}{opening}c")];
        assert_eq!([first, second, head].map(|text| text.to_string()), expected);
    }
}

/// The same bytes, in each way that a string can come to hold them.
fn ways_to_hold(bytes: &'static [u8]) -> Vec<Str> {
    let (mut pushed, mut roomy) = (gopr_runtime::zero::<Str>(), Str::with_capacity(40));
    bytes.chunks(3).for_each(|chunk| pushed.push(chunk));
    roomy.push(bytes);
    let (front, back) = bytes.split_at(bytes.len() / 3);
    let within = Str::concat(&[b"before", bytes, b"after"]).slice(6, 6 + bytes.len() as i64);
    vec![Str::literal(bytes), Str::new(bytes), Str::concat(&[front, back]), pushed, roomy, within]
}

const AWKWARD: &[u8] = b"a\0\0\xff\xf3bcdefgh\0\xf0\xff\x0fijklmnop";

#[test]
fn a_string_is_sliced_and_indexed_as_its_bytes_are() {
    for bytes in (0..=AWKWARD.len()).map(|length| &AWKWARD[..length]) {
        for text in ways_to_hold(bytes) {
            assert!((0..text.size()).map(|at| text.byte(at)).eq(bytes.iter().copied()));
            for (low, high) in
                (0..=bytes.len()).flat_map(|high| (0..=high).map(move |low| (low, high)))
            {
                let part = text.slice(low as i64, high as i64);
                assert_eq!(
                    (part.as_bytes(), &part),
                    (&bytes[low..high], &Str::new(&bytes[low..high]))
                );
                let mut rest = text.slice(0, high as i64);
                rest.skip(low as i64);
                assert_eq!(rest.as_bytes(), part.as_bytes());
                assert_eq!(text.substring(&text.clone()[low..high]), part);
            }
        }
    }
}

#[test]
fn strings_compare_and_hash_as_their_bytes_do() {
    let samples = (0..3).flat_map(|start| (start..21).map(move |end| &AWKWARD[start..end]));
    let texts = Vec::from_iter(samples.flat_map(ways_to_hold));
    let counts = Map::<Str, i64>::make();
    texts.iter().for_each(|text| counts.update(text, |count| *count += 1));
    for a in &texts {
        for b in &texts {
            assert_eq!((a == b, a.cmp(b)), (**a == **b, a.as_bytes().cmp(b.as_bytes())));
        }
        assert_eq!(counts.get(a) as usize, texts.iter().filter(|b| ***b == **a).count());
    }
}

#[test]
fn append_picks_the_capacities_that_go_does() {
    let (mut numbers, mut capacities) = (Slice::<i64>::NIL, Vec::new());
    for number in 0..2000 {
        numbers.push(number);
        capacities.push(numbers.cap());
    }
    capacities.dedup();
    assert_eq!(capacities, [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 848, 1280, 1792, 2560]);
}

#[test]
fn a_map_agrees_with_a_tree_under_random_changes() {
    let (map, mut model) = (Map::<i64, i64>::make(), BTreeMap::new());
    let mut state = 1_u64;
    for step in 0..20_000 {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let key = (state >> 40) as i64 % 300;
        if state >> 38 & 1 == 0 {
            map.set(&key, step);
            model.insert(key, step);
        } else {
            map.delete(&key);
            model.remove(&key);
        }
        assert_eq!(map.lookup(&(key / 2)).1, model.contains_key(&(key / 2)));
    }
    assert_eq!(map.len() as usize, model.len());
    assert_eq!(map.iter().collect::<BTreeMap<_, _>>(), model);
}

struct Item {
    name: Var<Str>,
    sizes: Var<Slice<i64>>,
}
record!(Item { name, sizes });

static SIZES: TypeOf<Slice<i64>> = TypeOf::slice("[]int", &INT);
static ITEM: TypeOf<Item> =
    TypeOf::record("main.Item", &[Field::new("Name", &STRING), Field::new("Sizes", &SIZES)]);
static ITEM_POINTER: TypeOf<Ptr<Item>> = TypeOf::pointer("*main.Item", &ITEM);

#[test]
fn types_with_one_representation_stay_distinct() {
    static SIZES_AGAIN: TypeOf<Slice<i64>> = TypeOf::slice("[]int", &INT);
    assert!(Any::new(&INT, 1) == Any::new(&INT, 1));
    assert!(Any::new(&INT, 1) != Any::new(&INT64, 1));
    assert!(Any::new(&SIZES, Slice::NIL).is(&SIZES_AGAIN));
}

#[test]
fn a_place_writes_through_a_pointer() {
    let item = Ptr::<Item>::zeroed();
    let target = Place::of(&Any::new(&ITEM_POINTER, item.clone())).unwrap().target().unwrap();
    target.field(0).assign(&Place::of(&Any::new(&STRING, "nail".into())).unwrap());
    target.field(1).make_slice(2);
    target.field(1).element(1).set_int(5);
    assert_eq!((item.name.get(), item.sizes.get().to_vec()), (lit("nail"), vec![0, 5]));
    assert_eq!(target.load().assert(&ITEM, "any").name.get(), lit("nail"));
}
