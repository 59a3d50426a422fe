//! Sorting, in the one way that the compiler uses.

use std::cmp::Ordering;

pub trait Sorting<T> {
    /// Stable, so that ties fall the same way on every machine.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn order(&mut self)
    where
        T: Ord + Copy;
}

impl<T> Sorting<T> for [T] {
    #[inline]
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        if cfg!(target_arch = "wasm32") { order_through_indices(self, key) } else { self.sort_by_key(key) }
    }

    #[inline]
    fn order(&mut self)
    where
        T: Ord + Copy,
    {
        if cfg!(target_arch = "wasm32") { order_through_indices(self, |&item| item) } else { self.sort_unstable() }
    }
}

/// The standard sort is compiled anew for each caller, which adds 3% to the download. Here all share one copy.
fn order_through_indices<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let swaps = swaps_that_sort(items.len(), &|first, second| key(&items[first]).cmp(&key(&items[second])));
    for (place, other) in swaps.into_iter().enumerate() {
        items.swap(place, other);
    }
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps_that_sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|next| compare(next - 1, next).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|&first, &second| compare(first, second));
    for place in 0..length {
        // What lay at an earlier place has been swapped away, to where that place's entry says.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[test]
fn both_ways_agree() {
    for length in 0..60 {
        let mut expected: Vec<(usize, usize)> =
            (0..length).map(|index| ((index * index + length) % 11, index)).collect();
        let mut found = expected.clone();
        expected.sort_by_key(|item| item.0);
        order_through_indices(&mut found, |item| item.0);
        assert_eq!(found, expected);
    }
}
