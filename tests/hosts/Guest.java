import java.util.stream.IntStream;

// Uses the driver between what the JVM does with signals: null checks, stack overflows and safepoints.
public class Guest {
	static native void square(int number);

	static int descend(int depth) { return descend(depth + 1) + 1; }

	static void work(int number) {
		square(number);
		int caught = 0;
		for (int i = 0; i < 20_000; i++) {
			try {
				caught += (i % 10_000 == 9_999 ? null : "").length();
			} catch (NullPointerException e) {
				caught++;
			}
		}
		try {
			descend(0);
		} catch (StackOverflowError e) {
			caught++;
		}
		System.gc();
		if (caught != 3)
			throw new AssertionError(caught);
	}

	public static void main(String[] arguments) {
		System.load(arguments[0]);
		IntStream.range(0, 6).parallel().forEach(Guest::work);
		System.out.println("fine");
	}
}
