//! The checksum of every snapshot.

/// CRC-32 as in zlib, bit by bit: a table would cost 1 KiB of flash to check 12 bytes.
pub(crate) fn crc32(bytes: &[u8]) -> [u8; 4] {
    let mut crc = u32::MAX;
    for &byte in bytes {
        crc ^= u32::from(byte);
        for _ in 0..8 {
            crc = (crc >> 1) ^ if crc & 1 == 1 { 0xedb8_8320 } else { 0 };
        }
    }
    (!crc).to_le_bytes()
}
