//! How much the server holds under each profile, and on each chip.

use tinore_schemas::admin::{Chip, ViewWindow};
use tinore_schemas::{GroundPage, Profile};

use crate::admin::max_message;
use crate::client::MAX_VIEW_RADIUS;
use crate::game::MAX_LOG_ENTRY;
use crate::wire::INBOX_LEN;
use crate::wire::chunk::MIN_PACKET_ROOM;

#[derive(Clone, Copy, Debug)]
pub(super) struct Capacities {
    pub players: usize,
    /// Connections beyond the players, for logins, refusals and the server list.
    pub spare_clients: usize,
    pub mobs: usize,
    pub ground_items: usize,
    pub view_distance: u8,
    /// A client's outbox, and so the longest chunk packet.
    pub max_packet: usize,
    pub pool_entries: usize,
    pub pool_bytes: usize,
    /// In chunks around the spawn point.
    pub prepared_radius: Option<u8>,
    pub happenings: usize,
    pub effects: usize,
    pub departures: usize,
    pub log_bytes: usize,
    pub admins: usize,
    pub admin_inbox: usize,
    /// At most `max_packet`, since an admin's message is put together where the next chunk will be.
    pub admin_outbox: usize,
    /// How many admins can follow a player at once, and the largest window of each.
    pub views: usize,
    pub view_cells: usize,
}

const KIB: usize = 1024;

const ESP32C3: Capacities = Capacities {
    players: 10,
    spare_clients: 1,
    mobs: 64,
    ground_items: GroundPage::capacity(Profile::Esp32c3),
    view_distance: 6,
    max_packet: MIN_PACKET_ROOM,
    pool_entries: 4,
    pool_bytes: MIN_PACKET_ROOM + 2 * KIB,
    prepared_radius: None,
    happenings: 256,
    effects: 32,
    departures: 16,
    log_bytes: 2 * KIB,
    admins: 5,
    admin_inbox: 576,
    admin_outbox: 832,
    views: 1,
    view_cells: 29 * 19,
};

/// Its worlds are of the `esp32c3` profile, so they move between the chips as they are.
const ESP32C6: Capacities = Capacities { players: 20, departures: 32, ..ESP32C3 };

const DESKTOP: Capacities = Capacities {
    players: 512,
    spare_clients: 32,
    mobs: 512,
    ground_items: GroundPage::capacity(Profile::Desktop),
    view_distance: MAX_VIEW_RADIUS,
    max_packet: 32 * KIB,
    pool_entries: 64 * 64,
    pool_bytes: 4 * KIB * KIB,
    prepared_radius: Some(10),
    happenings: 16 * KIB,
    effects: 2 * KIB,
    departures: 2 * KIB,
    log_bytes: 64 * KIB,
    admins: 16,
    admin_inbox: 32 * KIB,
    admin_outbox: 32 * KIB,
    views: 4,
    view_cells: ViewWindow::MAX_CELLS,
};

/// For a world that is only looked at and edited.
const UNSERVED: Capacities = Capacities {
    players: 0,
    spare_clients: 0,
    admins: 1,
    admin_inbox: DESKTOP.admin_inbox,
    admin_outbox: DESKTOP.admin_outbox,
    max_packet: DESKTOP.max_packet,
    pool_bytes: DESKTOP.max_packet,
    views: 0,
    ..ESP32C3
};

const _: () = assert!(max_message(ESP32C3.admin_outbox) > MAX_LOG_ENTRY + 2);
const _: () = assert!(ESP32C3.admin_outbox <= ESP32C3.max_packet);
const _: () = assert!(DESKTOP.admin_outbox <= DESKTOP.max_packet);
const _: () = assert!(ESP32C3.view_distance <= MAX_VIEW_RADIUS);

/// How many can play at once, whatever the settings say.
pub const fn most_players(profile: Profile) -> u16 {
    Capacities::of(profile).players as u16
}

impl Capacities {
    pub const fn on(chip: Chip) -> Self {
        match chip {
            Chip::Esp32c3 | Chip::Qemu => ESP32C3,
            Chip::Esp32c6 => ESP32C6,
        }
    }

    pub const fn unserved(self) -> Self {
        Self { mobs: self.mobs, ground_items: self.ground_items, ..UNSERVED }
    }

    pub const fn of(profile: Profile) -> Self {
        match profile {
            Profile::Desktop => DESKTOP,
            Profile::Esp32c3 => ESP32C3,
        }
    }

    pub const fn clients(self) -> usize {
        self.players + self.spare_clients
    }

    pub const fn client_bytes(self) -> usize {
        self.clients() * (INBOX_LEN + self.max_packet)
    }

    pub const fn admin_bytes(self) -> usize {
        self.admins * (self.admin_inbox + self.admin_outbox)
    }

    pub const fn sights(self) -> usize {
        self.clients() * (self.clients() + self.mobs + self.ground_items)
    }
}
