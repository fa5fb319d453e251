//! The part of a map that does not depend on its types: which entries exist, and by what hash.

use crate::heap::out_of_memory;

/// A map of up to this many entries needs no slots until an entry is deleted.
const MAX_INLINE_COUNT: usize = 8;

/// Open addressing over entry positions. Entries never move, so a `range` survives any change.
#[derive(Clone, Default)]
pub(crate) struct Index {
    /// A power of two in length, or empty.
    slots: Box<[Slot]>,
    /// While there are no slots: the hash of each entry, by position. No two are equal.
    inline_hashes: [u32; MAX_INLINE_COUNT],
    pub length: usize,
    vacancies: Option<Box<Vacancies>>,
}

#[derive(Clone, Default)]
struct Vacancies {
    /// Positions whose entries were deleted, to be used again.
    positions: Vec<u32>,
    /// By position; shorter than the entries where the last ones were never deleted.
    is_vacant: Vec<bool>,
    /// Every position before this is vacant, so that taking entries one by one stays linear.
    first: usize,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    /// One more than the entry's position; zero in an empty slot.
    entry: u32,
}

/// A table that fits in the processor's cache is kept emptier, since a second probe then costs
/// more than the memory does.
fn slots_for(entries: usize) -> usize {
    const MOST_SPARSE: usize = 1 << 17;
    (entries * 3).min(MOST_SPARSE).max(entries + entries / 3 + 1)
}

impl Index {
    /// By the highest bits, so that growing keeps the slots in order.
    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        (hash as usize * self.slots.len()) >> 32
    }

    /// The position of the entry with this hash that `matches`.
    #[inline(always)]
    pub fn find(&self, hash: u32, matches: impl Fn(usize) -> bool) -> Option<usize> {
        let mask = self.slots.len().wrapping_sub(1);
        let mut at = self.home(hash);
        loop {
            let Some(&slot) = self.slots.get(at) else {
                let position = self.find_inline(hash);
                return (position < self.length && matches(position)).then_some(position);
            };
            let position = slot.entry.checked_sub(1)? as usize;
            if slot.hash == hash && matches(position) {
                return Some(position);
            }
            at = (at + 1) & mask;
        }
    }

    /// The first position with this inline hash, or a larger number. It compiles to vector comparisons.
    #[inline]
    fn find_inline(&self, hash: u32) -> usize {
        let bits = self.inline_hashes.iter().enumerate();
        bits.fold(0, |all, (index, &own)| all | u32::from(own == hash) << index).trailing_zeros()
            as usize
    }

    /// The position for a new entry: a vacant one, or else one past the last.
    pub fn insert(&mut self, hash: u32) -> usize {
        let mut position = self.length;
        if self.slots.is_empty()
            && position < MAX_INLINE_COUNT
            && self.find_inline(hash) >= position
        {
            self.inline_hashes[position] = hash;
        } else {
            if slots_for(self.length + 1) > self.slots.len() {
                self.grow(self.length + 1);
            }
            if let Some(vacancies) = &mut self.vacancies {
                if let Some(vacant) = vacancies.positions.pop() {
                    position = vacant as usize;
                    vacancies.is_vacant[position] = false;
                }
                vacancies.first = vacancies.first.min(position);
            }
            self.place(Slot { hash, entry: position as u32 + 1 });
        }
        self.length += 1;
        position
    }

    /// Keeps the slots, unless clearing them would take longer than filling them did.
    pub fn clear(&mut self) {
        let mut slots = std::mem::take(&mut self.slots);
        if slots.len() > 4 * slots_for(self.length) {
            slots = Box::default();
        }
        slots.fill(Slot::default());
        *self = Index { slots, ..Index::default() };
    }

    /// For an index that is empty.
    pub fn reserve(&mut self, entries: usize) {
        if entries > MAX_INLINE_COUNT {
            self.grow(entries);
        }
    }

    #[cold]
    fn grow(&mut self, entries: usize) {
        if entries > u32::MAX as usize / 2 {
            crate::fatal("a map cannot have more than 2,147,483,647 entries");
        }
        let slots = slots_for(entries).next_power_of_two().max(8);
        let mut new = Vec::new();
        new.try_reserve_exact(slots).unwrap_or_else(|_| out_of_memory());
        new.resize(slots, Slot::default());
        let old = std::mem::replace(&mut self.slots, new.into_boxed_slice());
        if old.is_empty() {
            for (hash, entry) in self.inline_hashes.into_iter().zip(1..).take(self.length) {
                self.place(Slot { hash, entry });
            }
        }
        old.into_iter().filter(|slot| slot.entry != 0).for_each(|slot| self.place(slot));
    }

    #[inline]
    fn place(&mut self, slot: Slot) {
        let mask = self.slots.len() - 1;
        let mut at = self.home(slot.hash);
        while self.slots[at].entry != 0 {
            at = (at + 1) & mask;
        }
        self.slots[at] = slot;
    }

    /// Removes the entry that `find` has found at `position` for `hash`.
    pub fn remove(&mut self, hash: u32, position: usize) {
        if self.slots.is_empty() {
            self.grow(self.length);
        }
        self.length -= 1;
        let Vacancies { positions, is_vacant, .. } = &mut **self.vacancies.get_or_insert_default();
        positions.push(position as u32);
        if is_vacant.len() <= position {
            is_vacant.resize(position + 1, false);
        }
        is_vacant[position] = true;

        let mask = self.slots.len() - 1;
        let mut gap = self.home(hash);
        while self.slots[gap].entry as usize != position + 1 {
            gap = (gap + 1) & mask;
        }
        // Later slots of the run move up where they may, so that no search ends early.
        let mut at = (gap + 1) & mask;
        while self.slots[at].entry != 0 {
            let from_home = at.wrapping_sub(self.home(self.slots[at].hash)) & mask;
            if from_home >= at.wrapping_sub(gap) & mask {
                self.slots[gap] = self.slots[at];
                gap = at;
            }
            at = (at + 1) & mask;
        }
        self.slots[gap] = Slot::default();
    }

    /// The first position that is not vacant.
    #[inline]
    pub fn find_first_occupied(&mut self) -> usize {
        let Some(start) = self.vacancies.as_ref().map(|it| it.first) else { return 0 };
        let first = self.next_occupied(start);
        self.vacancies.iter_mut().for_each(|vacancies| vacancies.first = first);
        first
    }

    /// The first position from `start` on that is not vacant.
    #[inline]
    pub fn next_occupied(&self, start: usize) -> usize {
        let Some(vacancies) = &self.vacancies else { return start };
        let mut position = start;
        while vacancies.is_vacant.get(position) == Some(&true) {
            position += 1;
        }
        position
    }
}
