"""images.py CLASS: checks the `noise` and `sort-image` of the program that BIFOLD names."""

import io
import os
import resource
import struct
import subprocess
import unittest
from pathlib import Path

import numpy as np
from image_files import bmp, exr, png, read_exr, rgba_exr
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

# Few values, so that every channel has ties.
BYTES = np.random.default_rng(1).choice(np.uint8([0, 1, 60, 128, 200, 255]), (19, 37, 4))
FLOATS = np.random.default_rng(2).normal(0.5, 2, BYTES.shape).astype("<f4")
FLOATS[3, :6] = np.float32([np.nan, np.inf, -np.inf, 0.0, -0.0, 1e-40])[:, None]
RAMP = Image.fromarray(np.uint8(np.moveaxis(np.indices((1, 24, 40))[:, 0], 0, 2) * 6))


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def rgba(file):
    picture = Image.open(io.BytesIO(file) if isinstance(file, bytes) else file)
    return np.asarray(picture.convert("RGBA")).astype(int)


def linear(srgb):
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


COLOURS = saved(Image.fromarray(BYTES), "PNG")


class Case(unittest.TestCase):
    def exits(self, status, *arguments, **options):
        command = [os.environ["BIFOLD"], *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, status, f"{command}: {done.stderr}")
        return done.stderr if status else done.stdout

    def made(self, command, content, out, *options):
        """The input's name tells nothing of its format."""
        Path("pièce jointe").write_bytes(content)
        Path(out).unlink(missing_ok=True)
        self.printed = self.exits(0, command, "pièce jointe", out, *options)
        return Path(out)

    def converted(self, content, out):
        return self.made("noise", content, out, "--factor", 0)


class Real(Case):
    def test_each_bmp_is_its_reference_picture_within_one_level(self):
        folder = Path(os.environ["BIFOLD_TEST_DATA"], "bmp")
        same_as = {"pal8rle": "pal8", "pal8topdown": "pal8", "rgb32": "rgb24"}
        files = sorted(folder.glob("*.bmp"))
        self.assertTrue(files)
        for file in files:
            with self.subTest(file.name):
                reference = folder / "reference" / f"{same_as.get(file.stem, file.stem)}.png"
                out = self.converted(file.read_bytes(), "out.png")
                assert_allclose(rgba(out), rgba(reference), atol=1)

                Path("cut.bmp").write_bytes(file.read_bytes()[:-40])
                said = self.exits(1, "noise", "cut.bmp", "out.png")
                self.assertRegex(said, "cut.bmp: the (header claims|file ends)")


class Formats(Case):
    def test_png_and_bmp_keep_bytes_and_alpha(self):
        bitmap = self.converted(COLOURS, "un résultat.BMP")
        assert_array_equal(rgba(bitmap), BYTES)
        assert_array_equal(rgba(self.converted(bitmap.read_bytes(), "out.Png")), BYTES)

    def test_an_opaque_image_is_written_without_alpha(self):
        for out in "out.bmp", "out.png":
            picture = Image.open(self.converted(saved(RAMP, "BMP"), out))
            self.assertEqual((picture.mode, picture.tobytes()), ("RGB", RAMP.tobytes()))

    def test_other_kinds_of_png_and_bmp_read_as_pillow_reads_them(self):
        palette = bytes(range(0, 240, 20))
        for name, content in {
            "grey and alpha": saved(Image.fromarray(BYTES).convert("LA"), "PNG"),
            "a clear colour": saved(RAMP.quantize(7), "PNG", transparency=2),
            "gamma": png(4, 1, 2, 0, [b"\x1b"], gAMA=struct.pack(">I", 100000)),
            "interlaced": png(2, 2, 8, 0, [b"\1", b"\2", b"\3\4"], interlaced=True),
            "top-down": bmp(2, -2, 8, b"\0\1\0\0\2\1\0\0", table=palette),
            "an unused byte": bmp(2, 1, 32, b"\1\2\3\0\4\5\6\7"),
            "runs": bmp(4, 2, 8, b"\4\1\0\0\0\4\0\1\2\0\0\0\0\1", 1, palette),
        }.items():
            with self.subTest(name):
                assert_array_equal(rgba(self.converted(content, "out.png")), rgba(content))

    def test_bit_fields_reach_from_black_to_white(self):
        for bits, widths in (16, (5, 6, 5)), (16, (4, 4, 4)), (16, (2, 3, 1)), (32, (11, 11, 10)):
            whites = (1 << np.array(widths)) - 1
            shifts = np.array([widths[1] + widths[2], widths[2], 0])
            levels = np.arange(64)[:, None] * whites // 63
            body = (levels << shifts).sum(1).astype(f"<u{bits // 8}").tobytes()
            content = bmp(64, 1, bits, body, 3, struct.pack("<3I", *whites << shifts))
            out = rgba(self.converted(content, "out.png"))
            assert_allclose(out[0, :, :3], np.rint(levels * 255 / whites), atol=1)

    def test_a_png_of_16_bits_keeps_them(self):
        levels = np.arange(0, 65536, 85, dtype=">u2")
        deep = self.converted(png(len(levels), 1, 16, 0, [levels.tobytes()]), "out.png")
        out = read_exr(self.converted(deep.read_bytes(), "out.exr"))
        assert_allclose(out[0, :, 1], linear(levels / 65535), rtol=1e-5)

    def test_jpeg_is_close_both_ways(self):
        jpeg = self.converted(saved(RAMP, "PNG"), "out.JPEG")
        assert_allclose(rgba(jpeg)[..., :3], np.asarray(RAMP), atol=4)
        for content in jpeg.read_bytes(), saved(RAMP.convert("L"), "JPEG", progressive=True):
            assert_allclose(rgba(self.converted(content, "out.png")), rgba(content), atol=1)

    def test_a_photograph_is_turned_upright(self):
        for orientation in range(2, 9):
            exif = Image.Exif()
            exif[0x112], exif.endian = orientation, "<>"[orientation % 2]
            content = saved(RAMP, "JPEG", exif=exif)
            upright = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
            assert_allclose(rgba(self.converted(content, "out.png"))[..., :3], upright, atol=1)

    def test_exif_is_found_behind_other_segments(self):
        exif = Image.Exif()
        exif[0x112] = 6
        content = saved(RAMP, "JPEG", exif=exif)
        others = b"\xff\xe1\0\x08http:/" + b"\xff\xe2\0\4ab" + b"\xff\xed\0\4ab" + b"\xff\xfe\0\4ab"
        out = rgba(self.converted(content[:2] + others + content[2:], "out.png"))
        assert_allclose(out, np.rot90(rgba(content), -1), atol=1)

    def test_a_cmyk_jpeg_reads_as_pillow_reads_it(self):
        content = saved(Image.frombytes("CMYK", (37, 19), BYTES.tobytes()), "JPEG")
        assert_allclose(rgba(self.converted(content, "out.png")), rgba(content), atol=1)

    def test_exr_keeps_halves_and_floats(self):
        for pixels in FLOATS, FLOATS.astype("<f2"):
            once = self.converted(rgba_exr(pixels), "out.EXR")
            out = read_exr(self.converted(once.read_bytes(), "out.exr"))
            self.assertEqual(out.dtype, pixels.dtype)
            assert_array_equal(out, pixels)

    def test_a_grey_exr_away_from_the_origin_is_opaque_grey(self):
        grey = FLOATS[..., 0]
        out = read_exr(self.converted(exr({"Y": grey}, corner=(-5, 1000)), "out.exr"))
        assert_array_equal(out, np.dstack([grey, grey, grey, np.ones_like(grey)]))

    def test_the_main_layer_of_an_exr_is_read(self):
        r, g, b, a = np.moveaxis(FLOATS, 2, 0)
        one = np.ones_like(a)
        for channels, expected in [
            (
                {"A.R": b, "S.Combined.R": r, "S.Combined.G": g, "S.Combined.B": b, "S.Combined.A": a},
                [r, g, b, a],
            ),
            ({"R": r, "G": g, "Combined.R": b, "Z": a}, [r, g, np.zeros_like(b), one]),
            ({"Z": a, "diffuse.red": r, "diffuse.green": g, "diffuse.blue": b}, [r, g, b, one]),
            ({"normal.X": r, "normal.Y": g, "normal.Z": b}, [r, g, b, one]),
            ({"V": r}, [r, r, r, one]),
            ({"depth.Z": r, "depth.A": a}, [r, r, r, a]),
        ]:
            with self.subTest(list(channels)):
                assert_array_equal(read_exr(self.converted(exr(channels), "out.exr")), np.dstack(expected))

    def test_an_exr_of_luminance_and_chroma_becomes_rgb(self):
        colour = np.array([0.8, 0.4, 0.1])
        luminance = colour @ [0.2126, 0.7152, 0.0722]
        scale = np.linspace(0.5, 2, 6 * 8).reshape(6, 8)
        red, _, blue = (np.full((3, 4), value / luminance - 1, "<f2") for value in colour)
        content = exr({"Y": (scale * luminance).astype("<f2"), "RY": red, "BY": blue}, corner=(-4, 10))
        out = read_exr(self.converted(content, "out.exr"))
        assert_allclose(out, np.dstack([scale[..., None] * colour, np.ones_like(scale)]), rtol=0.01)

    def test_an_exr_of_one_pixel_is_read(self):
        assert_array_equal(read_exr(self.converted(rgba_exr(FLOATS[:1, :1]), "out.exr")), FLOATS[:1, :1])

    def test_exr_is_linear_and_multiplied_by_alpha(self):
        out, alpha = self.converted(COLOURS, "out.exr"), BYTES[..., 3:] / 255
        expected = np.dstack([linear(BYTES[..., :3] / 255) * alpha, alpha])
        assert_allclose(read_exr(out), expected, rtol=1e-3, atol=1e-7)
        seen = BYTES[..., 3] > 1
        assert_array_equal(rgba(self.converted(out.read_bytes(), "out.bmp"))[seen], BYTES[seen])


class Noise(Case):
    def test_the_host_agrees_for_each_kind_of_pixel(self):
        options = "--verify", "--factor", 77.7, "--seed", 2**64 - 3, "--iterations", 3
        for content in COLOURS, rgba_exr(FLOATS), rgba_exr(FLOATS.astype("<f2")):
            self.made("noise", content, "out.exr", *options)
            self.assertIn("verified: all 37 x 19 pixels", self.printed)

    def test_flat_grey_gets_unbiased_grain_that_the_seed_chooses(self):
        grey = saved(Image.new("RGBA", (127, 64), (128, 128, 128, 77)), "PNG")
        out = rgba(self.made("noise", grey, "out.png"))
        gain = out[..., 0] - 128
        assert_array_equal(out, np.dstack([128 + gain] * 3 + [np.full_like(gain, 77)]))
        self.assertEqual((gain.min(), gain.max()), (-15, 15))
        self.assertLess(abs(gain.mean()), 0.4)
        self.assertGreater(gain.std(0).min(), 5)
        other = rgba(self.made("noise", grey, "out.png", "--seed", 1))
        self.assertLess((other == out)[..., 0].mean(), 0.1)

    def test_timing_changes_no_pixel(self):
        plain = rgba(self.made("noise", COLOURS, "out.png", "--iterations", 2))
        self.assertEqual(self.printed, "")
        timed = rgba(self.made("noise", COLOURS, "out.png", "--iterations", 2, "--timing"))
        self.assertRegex(self.printed, r"copy: +\S+ ms, \S+ GB/s\nnoise: +\S+ ms, \S+ GB/s\n$")
        assert_array_equal(timed, plain)


class Sort(Case):
    LUMA = BYTES[..., :3] @ [2126, 7152, 722]

    @staticmethod
    def order(keys):
        return np.argsort(keys, axis=None, kind="stable").reshape(keys.shape)

    def test_each_channel_gives_the_order_of_a_stable_sort(self):
        for channel, keys in zip("rgba", np.moveaxis(BYTES, 2, 0), strict=True):
            out = np.load(self.made("sort-image", COLOURS, "un tri é.NPY", "--channel", channel))
            self.assertEqual(out.dtype, np.uint32)
            assert_array_equal(out, self.order(keys))

    def test_rows_descend_alone_with_ties_in_input_order(self):
        out = np.load(self.made("sort-image", COLOURS, "out.npy", "--rows", "--descending"))
        starts = np.arange(0, self.LUMA.size, 37)[:, None]
        assert_array_equal(out, starts + np.argsort(-self.LUMA, kind="stable"))

    def test_the_picture_is_sorted_by_luma(self):
        out = rgba(self.made("sort-image", COLOURS, "out.png"))
        assert_array_equal(out, BYTES.reshape(-1, 4)[self.order(self.LUMA)])

    def test_an_exr_has_the_order_as_the_red_of_opaque_pixels(self):
        out = read_exr(self.made("sort-image", rgba_exr(FLOATS), "out.exr", "--channel", "g"))
        assert_array_equal(out[..., 0], self.order(FLOATS[..., 1]))
        self.assertTrue((out[..., 1:] == [0, 0, 1]).all())


def jpeg_claiming(width, height):
    content = saved(RAMP, "JPEG")
    place = content.index(b"\xff\xc0") + 5
    return content[:place] + struct.pack(">2H", height, width) + content[place + 4 :]


def claiming(width, height):
    return [
        bmp(width, height, 24, bytes(64)),
        exr({"R": np.zeros((2, width), "<f4")}, claimed_height=height),
        jpeg_claiming(width, height),
        png(width, height, 8, 6, [bytes(64)]),
    ]


class Refusals(Case):
    """With no device, and too little memory for a large image."""

    def refuses(self, content, cause, command="noise", out="kept.png"):
        def limit_memory():
            resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))

        Path("bad").write_bytes(content)
        Path(out).write_text("as it was")
        before = set(Path().iterdir())
        said = self.exits(1, command, "bad", out, preexec_fn=limit_memory)
        self.assertRegex(said, f"(^|\n)bifold: {cause}.*\n$")  # OpenEXR 3.3 prints a line too
        self.assertEqual(Path(out).read_text(), "as it was")
        self.assertEqual(set(Path().iterdir()), before)

    def test_an_image_past_the_limits_is_not_decoded(self):
        for content in claiming(16384, 8193):
            self.refuses(content, "bad: the image is 16384 x 8193 pixels, but the limits are 65535")
        self.refuses(png(65536, 1, 1, 0, [bytes(8192)]), "bad: the image is 65536 x 1 pixels")
        self.refuses(bmp(1, -(2**31), 24, b""), "bad: the image is 1 x 2147483648 pixels")
        self.refuses(bmp(0, 5, 24, b""), "bad: the image is 0 x 5 pixels")

    def test_a_header_that_claims_too_much_allocates_nothing(self):
        for content in claiming(16384, 8192):
            self.refuses(content, "bad: the (file ends|header claims 16384 x 8192)")

    def test_an_exr_attribute_that_claims_too_much_allocates_nothing(self):
        for kind in b"string", b"floatvector", b"unheard of":
            claim = b"note\0" + kind + b"\0" + (2**31 - 4).to_bytes(4, "little")
            self.refuses(b"v/1\1\2\0\0\0" + claim, "bad: the file ends")
            self.refuses(b"v/1\1\2\x10\0\0" + b"a\0int\0\4\0\0\0abcd\0" + claim, "bad: the file ends")
            inside = b"a\0int\0" + (4 + len(claim)).to_bytes(4, "little") + b"abcd" + claim + b"\0"
            self.refuses(b"v/1\1\2\0\0\0" + inside, "bad: the header is damaged")

    def test_a_file_that_is_cut_short_is_refused(self):
        runs = bmp(4, 40, 8, b"\4\0\0\0" * 40 + b"\0\1", 1, bytes(4))
        for content in COLOURS, rgba_exr(FLOATS), saved(RAMP, "BMP"), saved(RAMP, "JPEG"), runs:
            for size in 20, len(content) - 40:
                self.refuses(content[:size], "bad: the (file ends|header claims)")

    def test_other_bad_files_get_their_cause(self):
        for content, cause in [
            (b"", "the file is empty"),
            (saved(RAMP, "GIF"), "this is not a BMP, EXR, JPEG or PNG image"),
            (COLOURS[:29] + b"oops" + COLOURS[33:], "PNG: IHDR: CRC error"),
            (bmp(1, 1, 7, bytes(4)), "a pixel has 7 bits"),
            (bmp(1, 1, 24, bytes(4), 4), "compression 4 is not supported"),
            (bmp(1, 1, 8, b"\5\0\0\0", table=bytes(8)), "BMP: .*palette"),
            (bmp(2, 1, 8, b"\2\5\0\1", 1, bytes(8)), "BMP: .*palette"),
            (bmp(2, -1, 8, b"\2\1\0\1", 1, bytes(8)), "the rows are in runs and from the top"),
            (exr({"U": FLOATS[..., 0], "V": FLOATS[..., 1]}), "no layer has R, G and B"),
        ]:
            self.refuses(content, f"bad: {cause}", "sort-image")

    def test_an_order_that_floats_cannot_hold_is_refused(self):
        content = png(4096, 4097, 1, 0, [bytes(512)] * 4097)
        self.refuses(content, "kept.exr: .* 16781312 pixels.* .npy", "sort-image", "kept.exr")

    def test_no_device_leaves_the_output_alone(self):
        for command in "noise", "sort-image":
            self.refuses(COLOURS, "no .* device found", command)

    def test_bad_paths_are_reported_first(self):
        self.assertIn("absent: cannot open it", self.exits(1, "noise", "absent", "out.png"))
        self.assertIn("no/out.png: cannot write it", self.exits(1, "noise", "absent", "no/out.png"))

    def test_wrong_usage_exits_with_2(self):
        Path("in.png").write_bytes(COLOURS)
        for line, cause in {
            "noise in.png": "OUT is required",
            "noise in.png out.npy": "must end in .bmp",
            "noise in.png ./in.png": "would replace the input",
            "noise in.png out.png --factor -1": "--factor: takes a number from 0",
            "noise in.png out.png --factor nan": "--factor: takes a number from 0",
            "noise in.png out.png --seed -1": "--seed: takes a whole number",
            "noise in.png out.png --iterations 0": "--iterations: takes a whole number from 1",
            "sort-image in.png out": "must end in .npy or .exr",
            "sort-image in.png out.png --channel hue": "--channel: hue",
        }.items():
            self.assertIn(cause, self.exits(2, *line.split()))


unittest.main()
