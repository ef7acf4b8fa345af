//! Argon2, against a second implementation.

use ::argon2::{Variant, Version, hash_raw};
use fletch_vm::{Body, Config, Fault, Vm};

use super::*;
use crate::bench::jet;

impl Bench {
    /// Up to `most` bytes, and their `$byts`, whose atom has one byte too many.
    fn byts(&mut self, least: usize, most: usize) -> (Vec<u8>, Noun) {
        let len = self.rng.usize(least..=most);
        let mut bytes: Vec<u8> = (0..=len).map(|_| self.rng.u8(..) * self.rng.u8(..2)).collect();
        let byts = self.cell(self.word(len as u64), self.heap.atom_from_bytes(&bytes).unwrap());
        bytes.pop();
        bytes.reverse();
        let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
        bytes.rotate_left(zeros);
        (bytes, byts)
    }
}

#[test]
fn hashes_are_the_standards_at_any_tuning() {
    let tunings = [&[][..], &["threads"], &["avx512"], &["vectors"]];
    for (switches, seed) in tunings.into_iter().cycle().zip(0..100) {
        let mut bench = Bench::without(switches, seed / 4);
        let [message, salt, key, extra] =
            [(0, 40), (8, 20), (0, 9), (0, 40)].map(|(least, most)| bench.byts(least, most));
        let rng = &mut bench.rng;
        let variants =
            [("d", Variant::Argon2d), ("i", Variant::Argon2i), ("id", Variant::Argon2id)];
        let ((name, variant), lanes) = (rng.choice(variants).unwrap(), rng.u32(1..7));
        let config = ::argon2::Config {
            variant,
            lanes,
            version: rng.choice([Version::Version10, Version::Version13]).unwrap(),
            hash_length: rng.u32(4..140),
            mem_cost: 8 * lanes + (rng.u32(..3000) >> rng.u32(..12)),
            time_cost: rng.u32(1..4),
            secret: &key.0,
            ad: &extra.0,
            ..Default::default()
        };
        let hash = hash_raw(&message.0, &salt.0, &config).unwrap();
        let [len, version, lanes, blocks, passes] =
            [config.hash_length, config.version.as_u32(), lanes, config.mem_cost, config.time_cost]
                .map(|number| bench.word(number.into()));
        let settings = [len, Noun::term(name), version, lanes, blocks, passes, key.1, extra.1];
        let args = [message.1, salt.1, bench.heap.tuple(&settings).unwrap()];
        bench.check("argon2", &args, bench.heap.atom_from_bytes(&hash).unwrap());
    }
}

#[test]
fn what_the_standard_lacks_is_left_to_the_hoon() {
    let bench = Bench::new(0);
    for (salt, settings) in [
        ("[7 0]", "[32 %d 0x13 1 8 1 [0 0] 0 0]"),
        ("8", "[32 %d 0x13 1 8 1 [0 0] 0 0]"),
        ("[8 0]", "[3 %d 0x13 1 8 1 [0 0] 0 0]"),
        ("[8 0]", "[32 %u 0x13 1 8 1 [0 0] 0 0]"),
        ("[8 0]", "[32 %d 0x12 1 8 1 [0 0] 0 0]"),
        ("[8 0]", "[32 %d 0x13 0 8 1 [0 0] 0 0]"),
        ("[8 0]", "[32 %d 0x13 0x2000.0000 8 1 [0 0] 0 0]"),
        ("[8 0]", "[32 %d 0x13 2 15 1 [0 0] 0 0]"),
        ("[8 0]", "[32 %d 0x13 1 8 0 [0 0] 0 0]"),
        ("[8 0]", "[32 %d 0x13 1 8 1 [0 0] 0]"),
    ] {
        bench.expect("argon2", &["[0 0]", salt, settings], "declines");
    }
}

#[test]
fn it_keeps_to_the_memory_limit_and_can_be_interrupted() {
    let two_gibibytes = "[32 %d 0x13 4 0x20.0000 1 [0 0] 0 0]";
    Bench::new(0).expect("argon2", &["[0 0]", "[8 0]", two_gibibytes], "out of memory");

    let mut vm = Vm::new(Config { switches: fletch_jets::SWITCHES, ..Config::default() }).unwrap();
    let args = ["[0 0]", "[8 0]", "[32 %d 0x13 1 8 1 [0 0] 0 0]"];
    let args = args.map(|text| vm.heap().parse(text).unwrap());
    let Body::Calling(run) = jet("argon2").body else { panic!("it needs the VM's switches") };
    vm.interrupter().interrupt();
    assert_eq!(run(&mut vm, &args), Err(Fault::Interrupted.into()));
}
