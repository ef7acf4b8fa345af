//! `fletch serve`: a kernel with the standard drivers.

use std::net::SocketAddr;

use fletch::drivers::{Exit, Files, Http, Markdown, Timer};
use fletch::{App, Mode, log};

use crate::commands::value_argument;
use crate::session::Session;
use crate::usage::misuse;
use crate::watch::Source;
use crate::{Stop, args, build, output, poke, watchdog};

pub fn serve(session: &Session, args: &args::Serve) -> Result<u8, Stop> {
    let port = (!args.no_http).then(|| args.port.unwrap_or_else(usual_port));
    let wire = poke::wire(&args.wire)?;
    let causes = args.poke.iter().map(|text| value_argument("--poke", text));
    let causes = causes.collect::<Result<Vec<_>, _>>()?;
    let tick = value_argument("--timer-cause", &args.timer_cause)?;

    let (file, flags) = (&args.kernel.file, &args.compiling);
    if args.watch && !build::is_hoon(file) {
        misuse("--watch needs the kernel's .hoon file");
    }
    let source = args.watch.then(|| Source::new(file, flags));
    let program = match &source {
        Some(source) => source.build(session)?,
        None => session.program(file, Mode::Standard, flags)?,
    };
    let mut app = App::builder(program).settings(session.settings.clone());
    app = app.driver(Exit).driver(Files).driver(Markdown);
    if let Some(directory) = &args.kernel.data_dir {
        app = app.data_dir(directory);
    }
    for cause in causes {
        app = app.first_poke(wire.clone(), cause);
    }
    if let Some(period) = args.timer {
        app = app.driver(Timer::new(period, tick));
    }
    let mut address = None;
    if let Some(port) = port {
        let http = Http::bind(SocketAddr::new(args.host, port))?;
        address = Some(http.address());
        app = app.driver(http.most_body_bytes(args.max_body).timeout(args.request_timeout));
    }

    let app = app.start()?;
    let handle = app.handle();
    watchdog::guard_app(app.handle());
    if let Some(address) = address {
        log(format_args!("listening on http://{address}"));
    }
    source.inspect(|source| source.watch(session, &handle, args.request_timeout));
    let status = app.wait();
    if session.flags.stats {
        log(output::stats(&handle.stats()?));
    }
    Ok(status?)
}

fn usual_port() -> u16 {
    let Some(text) = std::env::var_os("HTTP_PORT").filter(|it| !it.is_empty()) else { return 8080 };
    let refuse = |_| misuse(&format!("HTTP_PORT is {text:?}, and not a number up to 65535"));
    text.to_string_lossy().parse().unwrap_or_else(refuse)
}
