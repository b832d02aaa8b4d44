public class Bot {
    public static void main(String[] args) throws Exception {
        byte[][] hoard = new byte[256][];
        for (int i = 0; i < hoard.length; i++) hoard[i] = new byte[1 << 20];
        Thread.sleep(600_000);
        System.out.println(hoard.length);
    }
}
