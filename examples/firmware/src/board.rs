//! The console and the way out, both through the debugger. Neither formats, as `core::fmt` can panic.

use cortex_m_semihosting::{debug, hio};

pub fn say(pieces: &[&str]) {
    let Ok(mut console) = hio::hstdout() else { return };
    for piece in pieces.iter().chain(&["\n"]) {
        let _ = console.write_all(piece.as_bytes());
    }
}

pub fn halt() -> ! {
    loop {
        debug::exit(debug::EXIT_SUCCESS);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn a_panic_path_is_left() -> !;
    }
    a_panic_path_is_left()
}
