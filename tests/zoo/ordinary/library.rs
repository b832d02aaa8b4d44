use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::{collections::HashMap, fs, sync::mpsc, thread, time};

fn depth(n: u32) -> u32 {
    let frame = [1u32; 16];
    if n == 0 { 0 } else { depth(n - 1) + unsafe { std::ptr::read_volatile(&frame[3]) } }
}

fn main() {
    assert_eq!(depth(1_000_000), 1_000_000);
    let (sender, receiver) = mpsc::channel();
    let roomy = thread::Builder::new().name("search".into()).stack_size(256 << 20);
    roomy.spawn(move || sender.send(time::Instant::now())).unwrap();
    receiver.recv_timeout(time::Duration::from_secs(30)).unwrap();
    thread::available_parallelism().unwrap();
    HashMap::new().insert(1, fs::read(fs::canonicalize("bot.rs").unwrap()).unwrap());
    assert!(std::env::current_exe().is_ok() && fs::read_dir(".").unwrap().count() > 0);
    let (mut one, mut other) = UnixStream::pair().unwrap();
    one.write_all(b"x").unwrap();
    other.read_exact(&mut [0]).unwrap();
    println!("fine");
}
