//! An AVI file of Motion JPEG pictures and 16-bit stereo sound, which players open with no extra codec.

use std::io::{self, Seek, SeekFrom, Write};

use syracuse_machine::AUDIO_RATE;

const BYTES_PER_SAMPLE: u32 = 4;
const HAS_INDEX: u32 = 0x10;
const IS_INTERLEAVED: u32 = 0x100;
const KEY_FRAME: u32 = 0x10;
const INDEX_ENTRY_BYTES: u32 = 16;
const PICTURE: &[u8; 4] = b"00dc";
const SOUND: &[u8; 4] = b"01wb";
/// Players pass over a chunk of this name.
const JUNK: &[u8; 4] = b"JUNK";

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn tag(name: &[u8; 4]) -> u32 {
    u32::from_le_bytes(*name)
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body].concat()
}

fn list(kind: &[u8; 4], parts: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"LIST", &[kind.as_slice(), &parts.concat()].concat())
}

/// A chunk, as the index lists it.
#[derive(Clone, Copy)]
struct Entry {
    name: &'static [u8; 4],
    /// From the name of the `movi` list.
    offset: u32,
    length: u32,
}

pub(super) struct Avi<W: Write + Seek> {
    file: W,
    size: [u32; 2],
    frame_micros: u32,
    frames: u32,
    samples: u32,
    /// The length of the `movi` list so far.
    data_length: u32,
    index: Vec<Entry>,
    is_index_written: bool,
}

impl<W: Write + Seek> Avi<W> {
    pub(super) fn new(file: W, size: [u32; 2], frame_micros: u32) -> io::Result<Self> {
        let mut avi = Self {
            file,
            size,
            frame_micros,
            frames: 0,
            samples: 0,
            data_length: 4,
            index: Vec::new(),
            is_index_written: false,
        };
        avi.file.write_all(&avi.header())?;
        Ok(avi)
    }

    /// Offsets have 32 bits, and some players take them as signed.
    pub(super) fn is_full(&self) -> bool {
        self.data_length > 1900 << 20
    }

    pub(super) fn frames(&self) -> u64 {
        self.frames.into()
    }

    pub(super) fn samples(&self) -> u64 {
        self.samples.into()
    }

    /// An empty one leaves the picture before it on the screen.
    pub(super) fn add_picture(&mut self, jpeg: &[u8]) -> io::Result<()> {
        self.add(PICTURE, jpeg)?;
        self.frames += 1;
        self.update_header()
    }

    pub(super) fn add_sound(&mut self, samples: &[[i16; 2]]) -> io::Result<()> {
        self.add(SOUND, &samples.as_flattened().iter().flat_map(|side| side.to_le_bytes()).collect::<Vec<_>>())?;
        self.samples += samples.len() as u32;
        self.update_header()
    }

    fn add(&mut self, name: &'static [u8; 4], body: &[u8]) -> io::Result<()> {
        let mut bytes = chunk(name, body);
        bytes.resize(bytes.len().next_multiple_of(2), 0);
        self.file.write_all(&bytes)?;
        self.index.push(Entry { name, offset: self.data_length, length: body.len() as u32 });
        self.data_length += bytes.len() as u32;
        Ok(())
    }

    /// Done after every chunk, so that a full disc or a kill leaves a file that plays.
    fn update_header(&mut self) -> io::Result<()> {
        let end = self.file.stream_position()?;
        self.file.rewind()?;
        self.file.write_all(&self.header())?;
        self.file.seek(SeekFrom::Start(end)).map(drop)
    }

    /// Whether each picture is empty, in order.
    pub(super) fn gaps(&self) -> Vec<bool> {
        self.index.iter().filter(|entry| entry.name == PICTURE).map(|entry| entry.length == 0).collect()
    }

    /// Takes out the pictures that are marked, which must be empty, and gives each of the others twice as long.
    pub(super) fn halve_rate(&mut self, unwanted: &[bool]) -> io::Result<()> {
        let end = self.file.stream_position()?;
        let list_start = end - u64::from(self.data_length);
        let mut marks = unwanted.iter();
        for entry in self.index.extract_if(.., |entry| entry.name == PICTURE && marks.next() == Some(&true)) {
            self.file.seek(SeekFrom::Start(list_start + u64::from(entry.offset)))?;
            self.file.write_all(JUNK)?;
            self.frames -= 1;
        }
        self.frame_micros *= 2;
        self.file.seek(SeekFrom::Start(end))?;
        self.update_header()
    }

    pub(super) fn finish(mut self) -> io::Result<W> {
        let listed = |entry: &Entry| {
            let flags = if entry.length == 0 { 0 } else { KEY_FRAME };
            words(&[tag(entry.name), flags, entry.offset, entry.length])
        };
        self.file.write_all(&chunk(b"idx1", &self.index.iter().flat_map(listed).collect::<Vec<_>>()))?;
        self.is_index_written = true;
        self.update_header().map(|()| self.file)
    }

    fn header(&self) -> Vec<u8> {
        let [width, height] = self.size;
        let (index_flag, index_length) =
            if self.is_index_written { (HAS_INDEX, 8 + INDEX_ENTRY_BYTES * self.index.len() as u32) } else { (0, 0) };
        let main =
            [self.frame_micros, 0, 0, index_flag | IS_INTERLEAVED, self.frames, 0, 2, 0, width, height, 0, 0, 0, 0];
        let stream = |kind, codec, [scale, rate]: [u32; 2], length, sample_size, corner| {
            chunk(b"strh", &words(&[kind, codec, 0, 0, 0, scale, rate, 0, length, 0, u32::MAX, sample_size, 0, corner]))
        };
        let one_plane_of_24_bits = 24 << 16 | 1;
        let stereo_pcm = 2 << 16 | 1;
        let block_of_16_bits = 16 << 16 | BYTES_PER_SAMPLE;
        let pictures = [
            stream(tag(b"vids"), tag(b"MJPG"), [self.frame_micros, 1_000_000], self.frames, 0, height << 16 | width),
            chunk(
                b"strf",
                &words(&[40, width, height, one_plane_of_24_bits, tag(b"MJPG"), width * height * 3, 0, 0, 0, 0]),
            ),
        ];
        let sound = [
            stream(tag(b"auds"), 0, [1, AUDIO_RATE], self.samples, BYTES_PER_SAMPLE, 0),
            chunk(b"strf", &words(&[stereo_pcm, AUDIO_RATE, AUDIO_RATE * BYTES_PER_SAMPLE, block_of_16_bits])),
        ];
        let headers = list(b"hdrl", &[chunk(b"avih", &words(&main)), list(b"strl", &pictures), list(b"strl", &sound)]);
        let length = 4 + headers.len() as u32 + 8 + self.data_length + index_length;
        let data = words(&[tag(b"LIST"), self.data_length, tag(b"movi")]);
        [words(&[tag(b"RIFF"), length, tag(b"AVI ")]), headers, data].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_runs_out_of_room_describes_what_it_holds() {
        let mut bytes = [0; 2000];
        let mut avi = Avi::new(io::Cursor::new(&mut bytes[..]), [640, 512], 20_000).unwrap();
        let frames = (0..).take_while(|_| avi.add_picture(&[7; 92]).is_ok()).count();
        let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
        let find = |name: &[u8]| bytes.windows(4).position(|window| window == name).unwrap();
        assert_eq!((word(find(b"avih") + 24), word(find(b"avih") + 20) as u32), (frames, IS_INTERLEAVED));
        assert_eq!((word(find(b"movi") - 4), word(4) + 8), (4 + frames * 100, find(b"movi") + 4 + frames * 100));
    }

    #[test]
    fn the_index_finds_every_chunk() {
        let mut avi = Avi::new(io::Cursor::new(Vec::new()), [640, 512], 20_000).unwrap();
        for _ in 0..50 {
            avi.add_sound(&[[1, 2]; 960]).unwrap();
            avi.add_picture(b"odd").unwrap();
        }
        let bytes = avi.finish().unwrap().into_inner();
        let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
        let find = |name: &[u8]| bytes.windows(4).position(|window| window == name).unwrap();
        assert_eq!(word(4), bytes.len() - 8);
        assert_eq!(word(find(b"avih") + 24), 50);
        let data = find(b"movi");
        let index = find(b"idx1");
        assert_eq!((data + word(data - 4), word(index + 4)), (index, 100 * 16));
        for entry in (index + 8..bytes.len()).step_by(16) {
            let at = data + word(entry + 8);
            assert_eq!((word(at), word(at + 4)), (word(entry), word(entry + 12)));
        }
    }
}
