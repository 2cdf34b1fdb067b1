//! Each target, on its seeds, on what fuzzing has found, and on seeded mutations.

use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;

use tinore_fuzz::Target;

fn mutate(input: &mut Vec<u8>, random: &mut Rng) {
    let at = random.usize(..input.len());
    match random.u8(..6) {
        0 => input[at] ^= 1 << random.u8(..8),
        1 => input[at] = random.choice([0, 1, 0x7F, 0x80, 0xFF]).unwrap(),
        2 => input.insert(at, random.u8(..)),
        3 if input.len() > 1 => _ = input.remove(at),
        4 => input.extend([(); 4].map(|()| random.u8(..))),
        _ => input[at] = random.u8(..),
    }
}

fn findings(target: &Target) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("findings");
    let files = folder.read_dir().unwrap().map(Result::unwrap);
    let own = files.filter(|file| file.file_name().to_string_lossy().starts_with(target.name));
    own.map(|file| std::fs::read(file.path()).unwrap()).collect()
}

fn exercise(target: &Target, mutations: usize) {
    let run = |input: &[u8]| {
        catch_unwind(|| (target.run)(input)).unwrap_or_else(|_| panic!("the input: {input:02x?}"))
    };
    let (seeds, mut random) = ((target.seeds)(), Rng::with_seed(772));
    for (number, seed) in seeds.iter().enumerate() {
        assert!(run(seed), "seed {number} is refused, so mutations of it reach little");
    }
    findings(target).iter().for_each(|input| _ = run(input));
    for mut input in seeds.into_iter().cycle().take(mutations) {
        (0..random.u8(1..=4)).for_each(|_| mutate(&mut input, &mut random));
        run(&input);
    }
}

#[test]
fn no_game_packet_harms_the_server_or_a_neighbour() {
    exercise(&tinore_fuzz::game::TARGET, 200);
}

#[test]
fn no_admin_frame_harms_the_server_or_the_toolkit() {
    exercise(&tinore_fuzz::admin::TARGET, 600);
}

#[test]
fn altered_flash_is_refused_or_usable() {
    exercise(&tinore_fuzz::store::TARGET, 200);
}

#[test]
fn any_backup_is_refused_or_restored_whole() {
    exercise(&tinore_fuzz::backup::TARGET, 400);
}

#[test]
fn any_world_bin_is_refused_or_becomes_a_sound_world() {
    exercise(&tinore_fuzz::bareiron::TARGET, 300);
}

#[test]
fn any_text_is_refused_in_printable_words_or_read_back() {
    exercise(&tinore_fuzz::text::TARGET, 500);
}

#[test]
fn any_chunk_inflates_to_its_blocks() {
    exercise(&tinore_fuzz::deflate::TARGET, 60);
}
