"""Runs the named operation on UMat and on Mat, and compares them. Lists the operations if none is named."""
import sys

import cv2
import numpy as np

random = np.random.default_rng(1)
colour = cv2.GaussianBlur(random.integers(0, 256, (240, 320, 3), np.uint8), (0, 0), 1.5)
colour = cv2.normalize(colour, None, 0, 255, cv2.NORM_MINMAX)
images = colour, np.ascontiguousarray(colour[:, :, 0]), random.random((240, 320), np.float32) + np.float32(0.5)
cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (5, 5))
shear = np.float32([[1, 0.25, -8], [0.125, 1, 4], [0, 0, 1]])

# For each: the largest difference allowed, relative to the largest value for floats; and the
# operation, on a colour, a grey and a float image.
operations = {
    "add": (0, lambda c, g, f: cv2.add(c, c)),
    "addWeighted": (1, lambda c, g, f: cv2.addWeighted(c, 0.3, c, 0.4, 7)),
    "divide": (1e-6, lambda c, g, f: cv2.divide(f, cv2.flip(f, 0))),
    "compare": (0, lambda c, g, f: cv2.compare(g, cv2.flip(g, 1), cv2.CMP_GT)),
    "bitwise_not": (0, lambda c, g, f: cv2.bitwise_not(c)),
    "exp": (1e-5, lambda c, g, f: cv2.exp(f)),
    "pow": (1e-5, lambda c, g, f: cv2.pow(f, 1.7)),
    "magnitude": (1e-6, lambda c, g, f: cv2.magnitude(f, f)),
    "transpose": (0, lambda c, g, f: cv2.transpose(c)),
    "split": (0, lambda c, g, f: cv2.split(c)[1]),
    "sum": (1e-6, lambda c, g, f: cv2.sumElems(c)),
    "minMaxLoc": (0, lambda c, g, f: cv2.minMaxLoc(f)[:2]),
    "countNonZero": (0, lambda c, g, f: cv2.countNonZero(g)),
    "reduce": (1e-5, lambda c, g, f: cv2.reduce(f, 1, cv2.REDUCE_SUM)),
    "dft": (1e-5, lambda c, g, f: cv2.dft(f, flags=cv2.DFT_COMPLEX_OUTPUT)),
    "cvtColor-grey": (1, lambda c, g, f: cv2.cvtColor(c, cv2.COLOR_BGR2GRAY)),
    "cvtColor-HSV": (1, lambda c, g, f: cv2.cvtColor(c, cv2.COLOR_BGR2HSV)),
    "cvtColor-Lab": (1, lambda c, g, f: cv2.cvtColor(c, cv2.COLOR_BGR2Lab)),
    "threshold": (0, lambda c, g, f: cv2.threshold(g, 120, 255, cv2.THRESH_BINARY)[1]),
    "resize": (1, lambda c, g, f: cv2.resize(c, (500, 333))),
    "warpAffine": (1, lambda c, g, f: cv2.warpAffine(g, shear[:2], (300, 200), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)),
    "copyMakeBorder": (0, lambda c, g, f: cv2.copyMakeBorder(c, 3, 4, 5, 6, cv2.BORDER_REFLECT)),
    "blur": (1, lambda c, g, f: cv2.blur(c, (5, 5))),
    "GaussianBlur": (1, lambda c, g, f: cv2.GaussianBlur(c, (7, 7), 1.5)),
    "medianBlur": (0, lambda c, g, f: cv2.medianBlur(g, 5)),
    "bilateralFilter": (1, lambda c, g, f: cv2.bilateralFilter(g, 5, 30, 3)),
    "filter2D": (1e-5, lambda c, g, f: cv2.filter2D(f, -1, shear)),
    "Sobel": (0, lambda c, g, f: cv2.Sobel(g, cv2.CV_16S, 1, 0)),
    "erode": (0, lambda c, g, f: cv2.erode(g, cross)),
    "pyrDown": (1, lambda c, g, f: cv2.pyrDown(c)),
    "integral": (0, lambda c, g, f: cv2.integral(g)),
    "equalizeHist": (1, lambda c, g, f: cv2.equalizeHist(g)),
    "CLAHE": (1, lambda c, g, f: cv2.createCLAHE().apply(g)),
    "cornerHarris": (1e-4, lambda c, g, f: cv2.cornerHarris(g, 3, 3, 0.04)),
}


def array(result):
    return np.asarray(result.get() if isinstance(result, cv2.UMat) else result)


if len(sys.argv) < 2:
    print(*operations)
    sys.exit()

allowed, operation = operations[sys.argv[1]]
want, got = array(operation(*images)), array(operation(*map(cv2.UMat, images)))
if want.dtype.kind == "f":
    allowed *= np.abs(want).max()
np.testing.assert_allclose(got.astype(float), want.astype(float), rtol=0, atol=allowed)
print("matches")
