package dev.sluice.adapter.redis.link;

import dev.sluice.adapter.common.link.ConnectFailure;
import dev.sluice.adapter.common.link.Route;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.ConnectionBuilder;
import io.lettuce.core.ConnectionFuture;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisChannelWriter;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.StatefulRedisConnectionImpl;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.protocol.PushHandler;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.resolver.NoopAddressResolverGroup;
import io.netty.util.AttributeKey;
import io.netty.util.HashedWheelTimer;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Lettuce, set up to open one plain connection and do nothing of its own accord: no reconnecting, which would resend
 * commands, and no handshake. All links of the process share its threads.
 */
final class Lettuce extends RedisClient {
    private static final AttributeKey<List<ChannelHandler>> AHEAD = AttributeKey.valueOf("sluice.ahead");
    private static final ClientResources RESOURCES = ClientResources.builder()
            .ioThreadPoolSize(2)
            .computationThreadPoolSize(2)
            .addressResolverGroup(NoopAddressResolverGroup.INSTANCE)
            .timer(new HashedWheelTimer(new DefaultThreadFactory("redis-timer", true), 1, TimeUnit.SECONDS))
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .nettyCustomizer(new NettyCustomizer() {
                @Override
                public void afterChannelInitialized(Channel channel) {
                    channel.attr(AHEAD).get().forEach(channel.pipeline()::addFirst);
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

    private Lettuce(SocketAddress address, Bootstrap bootstrap, RedisURI uri) {
        super(RESOURCES, uri);
        this.address = address;
        this.bootstrap = bootstrap;
    }

    /** Opens the socket, with TLS if the route has it. It blocks. */
    static Link connect(Route route, int database, int handshakeMillis) {
        ReplyLimiter limiter = new ReplyLimiter();
        SslHandler tls = route.isEncrypted() ? new SslHandler(route.tlsEngine()) : null;
        if (tls != null) {
            tls.setHandshakeTimeoutMillis(handshakeMillis);
        }
        Bootstrap bootstrap = new Bootstrap()
                .disableResolver()
                .channelFactory(route.socketFile() != null ? NioDomainSocketChannel::new : NioSocketChannel::new)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, route.timeoutMs())
                .attr(AHEAD, tls == null ? List.of(limiter) : List.of(limiter, tls));
        // Lettuce insists on a URI. With no host in it, none can turn up in an error.
        RedisURI uri = RedisURI.create("server", 0);
        uri.setLibraryName("");
        uri.setLibraryVersion("");
        Link link;
        try {
            Lettuce client = new Lettuce(resolve(route), bootstrap, uri);
            client.setOptions(OPTIONS);
            link = new Link(client.connectAsync(ByteArrayCodec.INSTANCE, uri).join(), limiter, database);
        } catch (UnknownHostException | CompletionException e) {
            throw ConnectFailure.of(e, limiter.channel() != null);
        }
        if (tls != null && !tls.handshakeFuture().awaitUninterruptibly().isSuccess()) {
            link.close();
            throw ConnectFailure.of(tls.handshakeFuture().cause(), true);
        }
        return link;
    }

    private static SocketAddress resolve(Route route) throws UnknownHostException {
        Path file = route.socketFile();
        return file != null
                ? UnixDomainSocketAddress.of(file)
                : new InetSocketAddress(InetAddress.getByName(route.address()), route.port());
    }

    /** Lettuce's own bootstrap reaches a Unix socket only through a native library. Only its threads are kept. */
    @Override
    protected <K, V, T extends RedisChannelHandler<K, V>> ConnectionFuture<T> initializeChannelAsync(
            ConnectionBuilder builder) {
        bootstrap.group(builder.bootstrap().config().group());
        return super.initializeChannelAsync(builder.bootstrap(bootstrap).socketAddressSupplier(Mono.just(address)));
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
}
