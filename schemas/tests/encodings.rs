//! Packed changes, frames, checked values and the handshake, out and back.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tinore_schemas::admin::*;
use tinore_schemas::*;

fn frame(payload: &[u8]) -> Vec<u8> {
    let mut out = vec![0xAA; payload.len() * 2 + 16];
    let len = encode_frame(payload, &mut out).unwrap();
    out[..len].to_vec()
}

fn frames_in(stream: &[u8], step: usize) -> Vec<Result<Vec<u8>, BadFrame>> {
    let (mut decoder, mut buffer, mut found) = (FrameDecoder::new(), [0; 700], vec![]);
    for mut piece in stream.chunks(step) {
        while let Some(result) = decoder.decode(&mut piece, &mut buffer) {
            found.push(result.map(|len| buffer[..len].to_vec()));
        }
    }
    found
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn packed_changes_unpack_to_the_same(
        blocks in prop::collection::btree_map(0..LocalPos::COUNT, prop_oneof![0..12u16, 0..BlockState::COUNT], 0..300),
    ) {
        let changes: Vec<_> = blocks.iter().map(|(&at, &state)| LocalChange::new(LocalPos::from_index(at).unwrap(), BlockState(state))).collect();
        let mut buffer = vec![0; changes.len() * ChangePacker::MAX_BYTES_EACH];
        let mut packer = ChangePacker::new(&mut buffer);
        for &change in &changes {
            prop_assert!(packer.push(change));
        }
        prop_assert_eq!(packer.finish().iter().collect::<Result<Vec<_>, _>>(), Ok(changes));
    }

    #[test]
    fn any_bytes_unpack_to_real_ascending_changes(bytes: Vec<u8>) {
        let changes: Vec<_> = PackedChanges(&bytes).iter().flatten().collect();
        prop_assert!(changes.windows(2).all(|pair| pair[0].at() < pair[1].at()));
        prop_assert!(changes.iter().all(|change| change.state().exists() && change.at().y() <= MAX_Y));
    }

    #[test]
    fn a_frame_is_found_after_any_noise(
        noise in prop::collection::vec(any::<u8>(), 0..1500),
        payload in prop::collection::vec(any::<u8>(), 0..600),
        step in 1..900usize,
    ) {
        let found = frames_in(&[noise, frame(&payload)].concat(), step);
        prop_assert_eq!(found.into_iter().flatten().collect::<Vec<_>>(), [payload]);
    }

    #[test]
    fn the_longest_payload_fits_its_frame(frame_len in 8..3000usize) {
        prop_assert!(encode_frame(&vec![1; max_payload(frame_len)], &mut vec![0; frame_len]).is_ok());
    }
}

#[test]
fn a_frame_with_any_bit_flipped_is_refused() {
    let whole = frame(b"twenty ticks a second");
    for bit in 8..(whole.len() - 1) * 8 {
        let mut damaged = whole.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(frames_in(&damaged, 64).iter().all(Result::is_err), "bit {bit}");
    }
}

#[test]
fn the_partition_table_matches_the_layout() {
    let partitions = [layout::APP, layout::SETTINGS, layout::WORLD];
    assert_eq!(layout::PARTITION_TABLE.lines().count(), partitions.len());
    for (row, layout::Partition { name, offset, len }) in
        layout::PARTITION_TABLE.lines().zip(partitions)
    {
        assert!(
            row.starts_with(name) && row.ends_with(&format!(",{offset:#x},{len:#x},")),
            "{row}"
        );
    }
}

#[test]
fn a_request_shows_no_secret() {
    let credentials =
        Credentials { ssid: "Home".parse().unwrap(), password: "hunter2hunter2".parse().unwrap() };
    let requests = [BoardRequest::SetWifi(credentials), BoardRequest::SetKey(AdminKey([77; 32]))];
    let shown = format!("{requests:?}");
    assert!(
        shown.contains("Home") && !shown.contains("hunter") && !shown.contains("77"),
        "{shown}"
    );
}

#[test]
fn a_network_setting_that_breaks_its_rule_does_not_decode() {
    assert_eq!(postcard::from_bytes(b"\x03a-1").ok(), "a-1".parse::<HostName>().ok());
    assert!(postcard::from_bytes::<HostName>(b"\x03a b").is_err());
    assert!(postcard::from_bytes::<Password>(b"\x05short").is_err());
    assert!(postcard::from_bytes::<Country>(b"\x01D").is_err());
    assert!(postcard::from_bytes::<TxPower>(&[81]).is_err());
    assert_eq!(TxPower::FALLBACK.to_string().parse(), Ok(TxPower::FALLBACK));
    assert!(["8.3", "-9", "300", "NaN"].iter().all(|dbm| dbm.parse::<TxPower>().is_err()));
}

#[test]
fn the_hello_keeps_its_layout() {
    let hello = Hello { fingerprint: [9; 8], version: [1, 2, 3], max_message: 300, unix_time: 5 };
    let expected = [0, 9, 9, 9, 9, 9, 9, 9, 9, 1, 2, 3, 0xAC, 2, 5];
    assert_eq!(postcard::to_slice(&ToServer::Hello(hello), &mut [0; 32]).unwrap(), expected);
    assert_eq!(postcard::to_slice(&ToToolkit::Hello(hello), &mut [0; 32]).unwrap(), expected);
}

#[test]
fn a_greeting_with_another_key_is_not_answered() {
    let (_, greeting) = Handshake::greet(&AdminKey([1; 32]), [2; 32]).unwrap();
    assert!(Handshake::answer(&AdminKey([3; 32]), Ephemeral::new([4; 32]), &greeting).is_err());
}

#[test]
fn a_sealed_message_opens_once() {
    let key = AdminKey([1; 32]);
    let (handshake, greeting) = Handshake::greet(&key, [2; 32]).unwrap();
    let (mut server, answer) = Handshake::answer(&key, Ephemeral::new([4; 32]), &greeting).unwrap();
    let mut toolkit = handshake.finish(&answer).unwrap();

    let mut sealed = [7; 4 + Session::TAG_LEN];
    toolkit.seal(&mut sealed, 4);
    let mut replayed = sealed;
    assert_ne!(sealed[..4], [7; 4]);
    assert_eq!(server.open(&mut sealed), Ok(4));
    assert_eq!(sealed[..4], [7; 4]);
    assert_eq!(server.open(&mut replayed), Err(NotAuthentic));
}

#[test]
fn a_name_that_is_not_plain_does_not_decode() {
    assert_eq!(postcard::from_bytes(b"\x04Alex").ok(), PlayerName::new("Alex"));
    assert!(postcard::from_bytes::<PlayerName>(b"\x04\x1b[2J").is_err());
}

#[test]
fn chat_cannot_carry_an_escape_sequence_into_the_log() {
    let chat = LogEvent::Chat { name: PlayerName::new("Alex").unwrap(), text: "\x1b[2J é" };
    assert_eq!(chat.to_string(), "<Alex> \\u{1b}[2J é");
}

#[test]
fn each_total_of_disconnects_has_the_name_of_its_reason() {
    let mut disconnects = Disconnects::default();
    for reason in [CloseReason::Quit, CloseReason::StorageBusy, CloseReason::StorageBusy] {
        disconnects.add(Disconnect { uptime_s: 0, name: None, reason });
    }
    let given: Vec<_> = disconnects.by_reason().filter(|&(_, total)| total > 0).collect();
    assert_eq!(given, [("quit", 1), ("storage_busy", 2)]);
}
