//! NockVM's exported states and checkpoints: an import that is refused changes nothing, one that is
//! taken is exported as the same state, and a checkpoint never gives another state than its own.
//!
//! An input is a file. It is also wrapped, as a jam, in a checkpoint with the right checksum.

use std::cell::Cell;

use fletch_kernel::{ExportedState, Kernel};

use crate::history::{KERNEL, setup};
use crate::nouns::with_heap;

pub fn seeds() -> Vec<Vec<u8>> {
    let jams = crate::cue::seeds();
    let checkpoints = (0..).zip(&jams).map(|(event, jam)| checkpoint(event % 3, event, jam));
    let exports = jams.iter().map(|jam| {
        let mut kernel = Kernel::boot(setup(), &KERNEL).unwrap();
        kernel.import(&checkpoint(2, 300, jam)).unwrap();
        export(&mut kernel)
    });
    checkpoints.chain(exports).chain(jams.iter().cloned()).collect()
}

pub fn check(input: &[u8]) {
    import(input);
    let choices = blake3::hash(input);
    let [event, place, change, _] = bytemuck::cast::<_, [u64; 4]>(*choices.as_bytes());
    let (version, event) = (event % 3, event >> (place % 64));
    let mut file = checkpoint(version, event, input);
    assert_eq!(ExportedState::read(&file).unwrap().event, event);
    let taken = import(&file);
    let cued = with_heap(|heap| heap.cue(input).ok().map(|noun| noun.is_cell()));
    assert_eq!(taken.is_some(), cued.is_some_and(|is_cell| is_cell || version == 2));

    let place = place as usize % file.len();
    assert!(ExportedState::read(&file[..place]).is_err());
    file[place] ^= change as u8;
    assert!(import(&file).is_none_or(|exported| Some(exported) == taken));
}

/// What a kernel exports after it has imported `file`, if it can.
fn import(file: &[u8]) -> Option<Vec<u8>> {
    thread_local!(static RUNNING: Cell<Option<Kernel>> = const { Cell::new(None) });
    let used = RUNNING.take().filter(|kernel| kernel.heap().stack_bytes() < 1 << 20);
    let mut kernel = used.unwrap_or_else(|| Kernel::boot(setup(), &KERNEL).unwrap());
    let before = (kernel.event(), kernel.state());
    let exported = kernel.import(file).ok().map(|()| export(&mut kernel));
    match &exported {
        None => assert_eq!((kernel.event(), kernel.state()), before),
        Some(exported) => {
            let [given, kept] = [file, exported].map(|it| ExportedState::read(it).unwrap());
            let heap = kernel.heap();
            assert_eq!((given.event, kept.kernel_hash), (kept.event, &kernel.hash()));
            assert!(heap.equal(given.state(heap).unwrap(), kept.state(heap).unwrap()));
        }
    }
    RUNNING.set(Some(kernel));
    exported
}

fn export(kernel: &mut Kernel) -> Vec<u8> {
    let mut file = Vec::new();
    kernel.export(&mut file).unwrap();
    file
}

fn checkpoint(version: u64, event: u64, jam: &[u8]) -> Vec<u8> {
    let varint = |value: u64| match value {
        0..=250 => vec![value as u8],
        _ => [&[253][..], &value.to_le_bytes()].concat(),
    };
    let sized = |bytes: &[u8]| [&varint(bytes.len() as u64), bytes].concat();
    let jams: &[&[u8]] = if version == 2 { &[&[2], jam] } else { &[jam] };
    let (mut hasher, mut fields) = (blake3::Hasher::new(), varint(event));
    hasher.update(&event.to_le_bytes());
    for jam in jams {
        hasher.update(&(jam.len() as u64).to_le_bytes()).update(jam);
        fields.extend(sized(jam));
    }
    let fields = [&[7; 32], &hasher.finalize().as_bytes()[..], &fields].concat();
    let rest = match version {
        0 => [&[0], &fields[..]].concat(),
        1 => fields,
        _ => sized(&fields),
    };
    [&b"\xfdCHKJAM\0\0"[..], &varint(version), &rest].concat()
}
