import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;

public class Bot {
    static int depth(int n) {
        return n == 0 ? 0 : 1 + depth(n - 1);
    }

    public static void main(String[] args) throws Exception {
        depth(1_000_000);
        Path own = Path.of("Bot.java");
        Files.readString(own.toRealPath());
        Files.walk(Path.of(".")).count();
        try (var file = FileChannel.open(own); var later = AsynchronousFileChannel.open(own)) {
            file.map(FileChannel.MapMode.READ_ONLY, 0, 1).get();
            later.read(ByteBuffer.allocateDirect(1), 0).get();
        }
        try (var selector = Selector.open()) {
            Pipe.open().source().configureBlocking(false).register(selector, SelectionKey.OP_READ);
            selector.wakeup().select();
        }
        ExecutorService pool = Executors.newFixedThreadPool(32);
        Callable<Long> count = () -> IntStream.range(0, 1000).parallel().count();
        pool.invokeAll(Collections.nCopies(32, count));
        var source = Pipe.open().source();
        pool.submit(() -> source.read(ByteBuffer.allocate(1)));
        Thread.sleep(20);
        source.close();
        pool.shutdown();
        new java.security.SecureRandom().nextInt();
        java.util.logging.Logger.getGlobal().fine(UUID.randomUUID() + " " + java.time.ZonedDateTime.now());
        ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        ManagementFactory.getRuntimeMXBean().getUptime();
        ProcessHandle.current().pid();
        System.out.println(String.format("%s", "fine"));
    }
}
