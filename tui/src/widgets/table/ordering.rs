//! Puts long lists in order without a second list of their size.

use std::cmp::Ordering;

/// With 200,000 rows, some fifty to a bucket.
const BUCKET_BITS: u32 = 12;

/// Fills `view` with the `indexes`, ordered by key and then as they came.
pub fn sort_by_key(
    view: &mut Vec<u32>,
    indexes: impl Iterator<Item = u32> + Clone,
    key: impl Fn(u32) -> i32,
) {
    let keys = indexes.clone().map(&key);
    let (least, most) =
        keys.clone().fold((i32::MAX, i32::MIN), |(a, b), it| (a.min(it), b.max(it)));
    let shift = (u32::BITS - most.abs_diff(least).leading_zeros()).saturating_sub(BUCKET_BITS);
    let bucket = |key: i32| (key.abs_diff(least) >> shift) as usize;

    // First the size of each bucket, then its start, and at last its end.
    let (mut places, mut count) = (vec![0; 1 << BUCKET_BITS], 0);
    keys.for_each(|key| places[bucket(key)] += 1);
    places.iter_mut().for_each(|place| count += std::mem::replace(place, count));
    view.resize(count, 0);
    for index in indexes {
        let place = &mut places[bucket(key(index))];
        view[*place] = index;
        *place += 1;
    }
    let mut start = 0;
    for end in places.into_iter().filter(|_| shift > 0) {
        let bucket = &mut view[std::mem::replace(&mut start, end)..end];
        if !bucket.is_sorted_by_key(|&index| key(index)) {
            bucket.sort_by_cached_key(|&index| key(index));
        }
    }
}

/// Both lists are in order. Returns, for each new item, how many old ones come before it.
pub fn insert_in_order<T: Copy>(
    items: &mut Vec<T>,
    new: &[T],
    order: impl Fn(&T, &T) -> Ordering,
) -> Vec<usize> {
    let gap = |item| items.partition_point(|old| order(old, item).is_lt());
    let gaps: Vec<_> = new.iter().map(gap).collect();
    // From the back, so that each item moves once.
    let mut end = items.len();
    items.extend(new);
    for (earlier, &gap) in gaps.iter().enumerate().rev() {
        items.copy_within(gap..end, gap + earlier + 1);
        (items[gap + earlier], end) = (new[earlier], gap);
    }
    gaps
}

#[test]
fn keys_near_together_or_far_apart_come_in_the_order_of_a_stable_sort() {
    for factor in [0, 1, 40, 4_000_000] {
        let key = |index: u32| (index as i32 * 7919 % 1001 - 500) * factor;
        let (mut view, mut expected) = (vec![9; 3], Vec::from_iter(0..5000));
        sort_by_key(&mut view, 0..5000, key);
        expected.sort_by_key(|&index| key(index));
        assert_eq!(view, expected);
    }
}
