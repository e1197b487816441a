package dev.sluice.it.mongo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/** Answers every SRV question with one server, and every other with one TXT record, on loopback (RFC 1035 and 2782). */
final class DnsStandIn implements AutoCloseable {
    private static final int HEADER = 12;
    private static final int SRV = 33;
    private static final int TXT = 16;

    private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
    private final String host;
    private final int port;
    private final String text;

    DnsStandIn(String host, int port, String text) throws IOException {
        this.host = host;
        this.port = port;
        this.text = text;
        Thread.ofVirtual().start(this::serve);
    }

    int port() {
        return socket.getLocalPort();
    }

    @Override
    public void close() {
        socket.close();
    }

    private void serve() {
        try {
            while (true) {
                DatagramPacket question = new DatagramPacket(new byte[512], 512);
                socket.receive(question);
                byte[] answer = answer(question.getData());
                socket.send(new DatagramPacket(answer, answer.length, question.getSocketAddress()));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private byte[] answer(byte[] question) {
        int end = HEADER;
        while (question[end] != 0) {
            end += question[end] + 1;
        }
        boolean srv = question[end + 2] == SRV;
        ByteBuffer data = ByteBuffer.allocate(256);
        if (srv) {
            data.putInt(0).putShort((short) port);
        }
        for (String label : srv ? (host + ".").split("\\.", -1) : new String[] {text}) {
            data.put((byte) label.length()).put(label.getBytes(UTF_8));
        }
        // The question's id; a reply with one question and one answer; the question; a record that points at its name.
        ByteBuffer reply = ByteBuffer.allocate(512);
        reply.put(question, 0, 2)
                .put(HexFormat.of().parseHex("85800001000100000000"))
                .put(question, HEADER, end + 5 - HEADER)
                .putShort((short) (0xC000 | HEADER))
                .putShort((short) (srv ? SRV : TXT))
                .putShort((short) 1)
                .putInt(60)
                .putShort((short) data.position())
                .put(data.flip());
        return Arrays.copyOf(reply.array(), reply.position());
    }
}
