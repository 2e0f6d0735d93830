//! Too large for `limits` without the allowance for Rust, and small enough with it.

fn main() {
    std::hint::black_box(vec![1_u8; 22 << 20]);
}
