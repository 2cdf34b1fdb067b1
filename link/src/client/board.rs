//! Requests that only a board takes.

use std::time::{Duration, Instant};

use tinore_schemas::admin::{BoardInfo, BoardRequest, Network, Refusal, Reply, Request};

use crate::{Client, LinkError};

/// A board scans only between attempts to join, and one that fails can take a minute.
const SCAN_WAIT: Duration = Duration::from_secs(75);
const SCAN_RETRY: Duration = Duration::from_millis(250);

impl Client {
    pub fn board(&mut self) -> Result<BoardInfo, LinkError> {
        self.request(Request::Board(BoardRequest::Info), |reply| match reply {
            Reply::Board(info) => Some(info),
            _ => None,
        })
    }

    pub fn board_if_any(&mut self) -> Result<Option<BoardInfo>, LinkError> {
        match self.board() {
            Err(LinkError::Refused(Refusal::NotABoard)) => Ok(None),
            info => info.map(Some),
        }
    }

    /// For the requests that are answered with no more than "done".
    pub fn tell_board(&mut self, request: BoardRequest) -> Result<(), LinkError> {
        self.command(Request::Board(request))
    }

    /// The Wi-Fi networks that the board can see, strongest first.
    pub fn scan(&mut self) -> Result<Vec<Network>, LinkError> {
        self.tell_board(BoardRequest::Scan)?;
        let start = Instant::now();
        while start.elapsed() < SCAN_WAIT {
            let result =
                self.request(Request::Board(BoardRequest::Networks), |reply| match reply {
                    Reply::Networks(result) => Some(result),
                    _ => None,
                })?;
            match result {
                Some(networks) => return Ok(networks.to_vec()),
                None => std::thread::sleep(SCAN_RETRY),
            }
        }
        Err(LinkError::TimedOut)
    }
}
