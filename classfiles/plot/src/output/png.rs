//! PNG files, marked as gopr's own.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

const MARK: (&str, &str) = ("Software", "gopr plot");

pub fn encode(pixels: &[[u8; 3]], width: usize, dpi: f64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let per_metre = (dpi / 0.0254).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    encoder
        .add_text_chunk(MARK.0.into(), MARK.1.into())
        .and_then(|()| encoder.write_header()?.write_image_data(pixels.as_flattened()))
        .expect("whole rows of pixels can be written to memory");
    bytes
}

pub fn is_ours(path: &Path) -> bool {
    let reader = File::open(path)
        .ok()
        .and_then(|file| png::Decoder::new(BufReader::new(file)).read_info().ok());
    reader.is_some_and(|reader| {
        reader
            .info()
            .uncompressed_latin1_text
            .iter()
            .any(|chunk| (&*chunk.keyword, &*chunk.text) == MARK)
    })
}
