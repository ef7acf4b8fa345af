//! Nockchain's wallet, from entropy and phrases to addresses.

use fletch::{App, Program, Value};

use crate::corpus;

fn wallet() -> App {
    App::builder(Program::read(corpus::kernel("wallet")).unwrap()).console(|_| {}).start().unwrap()
}

/// The text with which `wallet` answers `cause`, and its exit status.
fn ask(wallet: &App, cause: impl Into<Value>) -> (String, u64) {
    let effects = wallet.poke("wallet", cause).unwrap();
    let find = |tag| effects.iter().filter_map(Value::tagged).find(|it| it.0 == tag).unwrap().1;
    (find("markdown").to().unwrap(), find("exit").to().unwrap())
}

fn checkout_text(path: &str) -> String {
    std::fs::read_to_string(corpus::checkout().root().join(path)).unwrap()
}

/// A variable of the script in which the checkout publishes its test keys.
fn published(name: &str) -> String {
    let script = checkout_text("crates/bridge/scripts/wallet.sh");
    let value = script.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
    value.expect("the script sets it").trim_matches('"').into()
}

#[test]
fn the_test_phrase_gives_its_known_address() {
    let (wallet, phrase) = (wallet(), published("FAKENET_V1_SEED"));
    let (_, status) = ask(&wallet, ("import-seed-phrase", phrase.replacen(' ', " zoo ", 1), 1u64));
    assert_eq!(status, 1);
    assert_eq!(ask(&wallet, ("import-seed-phrase", phrase, 1u64)).1, 0);
    let (addresses, _) = ask(&wallet, ("list-active-addresses", ()));
    assert!(addresses.contains(&published("FAKENET_V1_ACTIVE_MASTER")), "{addresses}");
}

/// The entropy, the salt and the phrase are those that the checkout's wallet tests record.
#[test]
fn a_new_key_has_its_known_phrase_and_repeats() {
    let entropy = "0x66dca1a2bb7e8a1db2832148ce9933eea0f3ac9548d793112d9a95c9407efad";
    let cause = format!("[%keygen [32 {entropy}] 16 0xdeadbeefb1a7c420deadbeefb1a7c421]");
    let [first, second] = [wallet(), wallet()];
    let [made, again] = [&first, &second].map(|it| ask(it, cause.parse::<Value>().unwrap()));
    assert_eq!(made, again);

    let (shown, _) = ask(&first, ("show-seed-phrase", ()));
    let phrase = shown.split('\'').nth(1).unwrap_or_else(|| panic!("{shown}"));
    let helpers = checkout_text("hoon/tests/wallet/helpers.hoon");
    assert!(phrase.split(' ').count() == 24 && helpers.contains(phrase), "{phrase}");
}
