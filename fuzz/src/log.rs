//! The event log: damage is refused, a salvage gives the true history up to some batch, and neither
//! changes a file. A log whose checksums are forged may say anything, but is still read safely.
//!
//! An input says whether to forge, and then lists accidents.

use fletch_kernel::Kernel;
use fletch_pma::Damage;

use crate::history::{BATCH_ENDS, COMMITTED, Files, LAST, SECTOR, STAGES};
use crate::history::{assert_true, forge, setup, spoil};

pub fn seeds() -> Vec<Vec<u8>> {
    (0..32).map(|kind| vec![kind / 16, kind, 20, 2 + kind % 7, 1]).collect()
}

pub fn check(input: &[u8]) {
    let Some((mode, accidents)) = input.split_first() else { return };
    let ([earlier, intact], is_forged) = (&*STAGES, mode % 2 == 1);
    let (mut files, mut is_write_lost) = (intact.clone(), false);
    for &accident in accidents.as_chunks().0.iter().take(32) {
        is_write_lost |= spoil(files.file("log"), &earlier.0["log"], accident);
    }
    if is_forged {
        let identity = &intact.0["root"][16..24];
        for (number, sector) in (0u64..).zip(files.file("log").chunks_exact_mut(SECTOR)).skip(1) {
            forge(sector, &[identity, &number.to_le_bytes()].concat());
        }
    }
    let directory = files.write();
    let [strict, salvaged] = [Damage::Refuse, Damage::Salvage].map(|damage| {
        let kernel = Kernel::read(setup(), directory.path(), damage);
        kernel.inspect(|kernel| _ = (!is_forged).then(|| assert_true(kernel))).map(|it| it.event())
    });
    assert!(Files::read(directory.path()) == files);
    match (strict, salvaged) {
        (Ok(event), salvaged) => {
            assert_eq!(salvaged.unwrap(), event);
            assert!(is_forged || is_write_lost || (event == LAST && files == *intact));
        }
        (Err(_), _) if is_forged => {}
        (Err(refusal), salvaged) => {
            let event = salvaged.unwrap();
            assert!(event == COMMITTED || BATCH_ENDS.contains(&event));
            assert!(refusal.to_string().contains(&format!("after event {event};")), "{refusal}");
        }
    }
}
