package dev.sluice.adapter.redis.link;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.ConnectionBuilder;
import io.lettuce.core.ConnectionEvents;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisChannelWriter;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.StatefulRedisConnectionImpl;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.event.Event;
import io.lettuce.core.event.EventBus;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.protocol.PushHandler;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.AttributeKey;
import io.netty.util.HashedWheelTimer;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Lettuce, set up to open one plain connection and do nothing of its own accord: no reconnecting, which would resend
 * commands, and no handshake. All links of the process share one I/O thread and one timer.
 */
final class Lettuce extends RedisClient {
    static final EventLoopGroup LOOP =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("redis-io", true), NioIoHandler.newFactory());

    private static final AttributeKey<Consumer<Channel>> SET_UP = AttributeKey.valueOf("sluice.setUp");

    private static final ClientResources RESOURCES = ClientResources.builder()
            .eventExecutorGroup(LOOP)
            .timer(new HashedWheelTimer(new DefaultThreadFactory("redis-timer", true), 1, TimeUnit.SECONDS))
            .eventBus(new NoEvents())
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .nettyCustomizer(new NettyCustomizer() {
                @Override
                public void afterChannelInitialized(Channel channel) {
                    channel.attr(SET_UP).get().accept(channel);
                }
            })
            .build();

    private static final ClientOptions OPTIONS = ClientOptions.builder()
            .autoReconnect(false)
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
            .protocolVersion(ProtocolVersion.RESP2)
            .pingBeforeActivateConnection(false)
            .maintNotificationsConfig(MaintNotificationsConfig.disabled())
            .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
            .build();

    private final SocketAddress address;
    private final Bootstrap bootstrap;

    private Lettuce(SocketAddress address, Bootstrap bootstrap, RedisURI unused) {
        super(RESOURCES, unused);
        this.address = address;
        this.bootstrap = bootstrap;
    }

    /** Connects to a resolved address. {@code setUp} may put handlers ahead of Lettuce's. */
    static CompletableFuture<StatefulRedisConnection<byte[], byte[]>> open(
            SocketAddress address, int timeoutMillis, Consumer<Channel> setUp) {
        Bootstrap bootstrap = new Bootstrap()
                .group(LOOP)
                .disableResolver()
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, timeoutMillis)
                .attr(SET_UP, setUp);
        if (address instanceof UnixDomainSocketAddress) {
            bootstrap.channelFactory(NioDomainSocketChannel::new);
        } else {
            bootstrap.channelFactory(NioSocketChannel::new).option(ChannelOption.TCP_NODELAY, true);
        }

        // Lettuce insists on a URI. With no host in it, none can turn up in an error.
        RedisURI uri = RedisURI.create("server", 0);
        uri.setLibraryName("");
        uri.setLibraryVersion("");
        Lettuce client = new Lettuce(address, bootstrap, uri);
        client.setOptions(OPTIONS);
        return client.connectAsync(ByteArrayCodec.INSTANCE, uri).toCompletableFuture();
    }

    /** Lettuce's own bootstrap would start more threads, and reaches a Unix socket only through a native library. */
    @Override
    @SuppressWarnings("deprecation") // It is what RedisClient calls, and has no successor yet.
    protected void connectionBuilder(
            Mono<SocketAddress> ignored, ConnectionBuilder builder, ConnectionEvents events, RedisURI uri) {
        builder.bootstrap(bootstrap).channelGroup(channels).connectionEvents(events);
        builder.socketAddressSupplier(Mono.just(address)).apply(uri);
    }

    @Override
    protected <K, V> StatefulRedisConnectionImpl<K, V> newStatefulRedisConnection(
            RedisChannelWriter writer, PushHandler pushes, RedisCodec<K, V> codec, Duration timeout) {
        return new Dispatching<>(writer, pushes, codec, timeout);
    }

    /** Sluice only dispatches commands. Lettuce's proxy for a thousand blocking methods would take a third of the start. */
    private static final class Dispatching<K, V> extends StatefulRedisConnectionImpl<K, V> {
        Dispatching(RedisChannelWriter writer, PushHandler pushes, RedisCodec<K, V> codec, Duration timeout) {
            super(writer, pushes, codec, timeout);
        }

        @Override
        protected @Nullable RedisCommands<K, V> newRedisSyncCommandsImpl() {
            return null;
        }
    }

    private static final class NoEvents implements EventBus {
        @Override
        @SuppressWarnings("deprecation") // The interface still requires it.
        public Flux<Event> get() {
            return Flux.never();
        }

        @Override
        public void publish(Event event) {}
    }
}
