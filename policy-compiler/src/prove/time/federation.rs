//! Unions of zones.

use crate::prove::zone::Zone;
use crate::settings::{Budget, Budgeted};

/// No zone of it includes another, and no two of them make a zone together.
#[derive(Clone, Default)]
pub(super) struct Federation(Vec<Zone>);

impl Federation {
    pub(super) fn has(&self, zone: &Zone) -> bool {
        self.0.contains(zone)
    }

    pub(super) fn has_one_around(&self, zone: &Zone) -> bool {
        self.0.iter().any(|own| own.includes(zone))
    }

    /// Gives the zone that `zone` has become part of, unless one included it already.
    pub(super) fn add(&mut self, mut zone: Zone, budget: &mut Budget) -> Budgeted<Option<Zone>> {
        let cost = Zone::cost(zone.size());
        budget.spend(cost * (1 + self.0.len()))?;
        if self.has_one_around(&zone) {
            return Ok(None);
        }
        // Joining keeps a loop of many short timers from leaving a slice for each round.
        let mut at = 0;
        while let Some(own) = self.0.get(at) {
            budget.spend(cost * (2 + 2 * zone.size()))?;
            let hull = own.hull(&zone);
            if hull.without(&zone).iter().all(|piece| own.includes(piece)) {
                self.0.swap_remove(at);
                (zone, at) = (hull, 0);
            } else {
                at += 1;
            }
        }
        self.0.push(zone.clone());
        Ok(Some(zone))
    }

    /// Some part of `zone` that lies outside, if there is one.
    pub(super) fn gap_in(&self, zone: Zone, budget: &mut Budget) -> Budgeted<Option<Zone>> {
        let cost = Zone::cost(zone.size());
        budget.spend(cost * (1 + self.0.len()))?;
        if self.has_one_around(&zone) {
            return Ok(None);
        }
        let mut pending = vec![(zone, 0)];
        while let Some((piece, at)) = pending.pop() {
            let Some(own) = self.0.get(at) else { return Ok(Some(piece)) };
            budget.spend(cost * 2 * piece.size())?;
            pending.extend(piece.without(own).into_iter().map(|rest| (rest, at + 1)));
        }
        Ok(None)
    }
}
