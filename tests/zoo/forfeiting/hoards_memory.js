const hoard = [];
for (let i = 0; i < 256; i++) hoard.push(new Array(1 << 17).fill(i + 0.5));
setInterval(() => hoard.length, 1000);
