//! The HTTP driver: its settings, and its connections.

mod exchange;
mod nouns;

use std::fmt::Display;
use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutWriter;

use self::exchange::Exchange;
use crate::{Driver, DriverResult, Effects, Error, Handle};

/// Half of the usual limit on open files, so that clients cannot leave the kernel none.
const MOST_CONNECTIONS: usize = 512;
const MOST_HEAD_BYTES: usize = 64 << 10;
/// How long the last responses have to go out, once the app has stopped.
const FAREWELL: Duration = Duration::from_secs(2);

/// Serves HTTP/1. Every request is an event, and nothing is cached.
///
/// | Direction | Noun |
/// |---|---|
/// | in, on the wire `http/req` | `[%req id uri method (list [name value]) (unit [length bytes])]` |
/// | out, from that event or a later one | `[%res id status (list [name value]) (unit [length bytes])]` |
///
/// ```
/// use fletch::{App, Compiler, Mode, Origin, drivers::Http};
///
/// let http = Http::bind("127.0.0.1:0")?.most_body_bytes(1 << 20);
/// println!("listening on http://{}", http.address());
/// let kernel = Compiler::default().program(&Origin::BuiltIn, "examples/web-counter.hoon", Mode::Standard)?;
/// let app = App::builder(kernel).driver(http).start()?;
/// app.close()?;
/// # Ok::<(), fletch::Error>(())
/// ```
#[derive(Debug)]
pub struct Http {
    listener: std::net::TcpListener,
    address: SocketAddr,
    limits: Limits,
}

#[derive(Clone, Copy, Debug)]
struct Limits {
    body_bytes: usize,
    time: Duration,
}

impl Http {
    /// Listens at `address`, such as `127.0.0.1:8080`. With port 0 the system picks one.
    pub fn bind(address: impl ToSocketAddrs + Display) -> Result<Http, Error> {
        let bind = || {
            let listener = std::net::TcpListener::bind(&address)?;
            listener.set_nonblocking(true)?;
            let limits = Limits { body_bytes: 16 << 20, time: Duration::from_secs(30) };
            Ok(Http { address: listener.local_addr()?, listener, limits })
        };
        bind().map_err(|cause: io::Error| {
            let message = format!("cannot listen on {address}: {cause}");
            Error::System(io::Error::new(cause.kind(), message))
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Refuses a request whose body is larger. The default is 16 MiB, and the most is 1 GiB.
    pub fn most_body_bytes(mut self, bytes: usize) -> Http {
        self.limits.body_bytes = bytes.min(nouns::MOST_BODY_BYTES);
        self
    }

    /// Sets the time that a client has to send a request's head, then its body, and that the
    /// kernel has to answer. An event still running then is cancelled. The default is 30 seconds.
    pub fn timeout(mut self, time: Duration) -> Http {
        // A deadline must be an instant that the clock can name.
        self.limits.time = time.min(Duration::from_secs(u32::MAX.into()));
        self
    }

    async fn serve(self, app: &Handle, mut effects: Effects) -> io::Result<()> {
        let listener = TcpListener::from_std(self.listener)?;
        let exchange = Arc::new(Exchange::new(app.clone(), self.limits));
        let connections = GracefulShutdown::new();
        tokio::select! {
            () = accept(listener, &exchange, &connections) => {}
            () = exchange.route(&mut effects) => {}
        }
        _ = tokio::time::timeout(FAREWELL, connections.shutdown()).await;
        Ok(())
    }
}

async fn accept(listener: TcpListener, exchange: &Arc<Exchange>, connections: &GracefulShutdown) {
    let (places, time) = (Arc::new(Semaphore::new(MOST_CONNECTIONS)), exchange.limits.time);
    let mut protocol = http1::Builder::new();
    protocol.timer(TokioTimer::new()).header_read_timeout(time).half_close(true);
    protocol.max_header_size(MOST_HEAD_BYTES);
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // The client has gone already, or the process is out of files for now.
            tokio::time::sleep(Duration::from_millis(10)).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(time));
        let exchange = exchange.clone();
        let service = service_fn(move |request| tokio::spawn(exchange.clone().answer(request)));
        let connection = protocol.serve_connection(TokioIo::new(Box::pin(stream)), service);
        let connection = connections.watch(connection);
        tokio::spawn(async move { drop((connection.await, place)) });
    }
}

impl Driver for Http {
    fn wants(tag: &str) -> bool {
        nouns::RESPONSE_TAGS.contains(&tag)
    }

    fn run(self, app: &Handle, effects: Effects) -> DriverResult {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(runtime.block_on(self.serve(app, effects))?)
    }
}
